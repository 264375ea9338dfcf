/** Small manifests, each on one line, so that a document's place in `file(...)` gives its line. */
const object = (apiVersion, kind, name, fields) => {
  const [own, namespace] = name.split('@');
  return JSON.stringify({ apiVersion, kind, metadata: { name: own, namespace }, ...fields });
};

/** A name may be `name@namespace`. */
export const configMap = (name, data, more = {}) => object('v1', 'ConfigMap', name, { data, ...more });
export const secret = (name, stringData) => object('v1', 'Secret', name, { stringData });
export const service = (name, spec = {}) => object('v1', 'Service', name, { spec: { ports: [{ port: 80 }], ...spec } });

export const pod = (name, containers, spec = {}) =>
  object('v1', 'Pod', name, {
    spec: { containers: [containers].flat().map((each) => ({ name: 'app', image: 'api:1', ...each })), ...spec },
  });

export const env = (values) =>
  Object.entries(values).map(([name, value]) =>
    typeof value === 'string' ? { name, value } : { name, valueFrom: value },
  );
export const from = (name, prefix?) => ({ configMapRef: { name }, prefix });
export const keyRef = (name, key, optional?) => ({ configMapKeyRef: { name, key, optional } });

export const file = (...documents) => ({ 'app.json': `${documents.join('\n')}\n` });
