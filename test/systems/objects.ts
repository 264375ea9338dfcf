import { stringify } from 'yaml';

/** A document in block style. `metadata` may be just a name. */
export const object = (apiVersion, kind, metadata, fields = {}) =>
  stringify(
    { apiVersion, kind, metadata: typeof metadata === 'string' ? { name: metadata } : metadata, ...fields },
    { version: '1.1', aliasDuplicateObjects: false },
  );

export const env = (values) =>
  Object.entries(values).map(([name, value]) =>
    typeof value === 'string' ? { name, value } : { name, valueFrom: value },
  );

export const field = (fieldPath) => ({ fieldRef: { fieldPath } });
export const annotation = (key) => field(`metadata.annotations['${key}']`);
export const fromConfigMap = (name) => [{ configMapRef: { name } }];

export const deploymentSpec = (spec, annotations = undefined) => ({
  selector: { matchLabels: { app: 'api' } },
  template: { metadata: { labels: { app: 'api' }, annotations }, spec },
});

export const app = (fields = {}) => ({ name: 'app', image: 'example.com/api:1.4', ...fields });

export const deployment = (container = {}, spec = {}, annotations = undefined) =>
  object('apps/v1', 'Deployment', 'api', {
    spec: deploymentSpec({ containers: [app(container)], ...spec }, annotations),
  });

export const valuesOf = (container) => Object.fromEntries(container.env.map(({ name, value }) => [name, value]));

/** A row's candidates, the winner first, as `layer fate`. It may be a row that is not set. */
export function fates(container, name) {
  const row = container.env.find((each) => each.name === name);
  const candidates = row
    ? [row.winner, ...row.shadowed]
    : container.unset.find((each) => each.name === name).candidates;
  return candidates.map(({ layer, fate }) => `${layer} ${fate}`);
}

/** The text of the line that a candidate or a finding points at. */
export const lineOf = (files, { file, line }) => files[file].split('\n')[line - 1].trim();
