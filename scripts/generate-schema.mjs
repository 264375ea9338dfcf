// Writes src/engine/api-server/schema.generated.ts from the OpenAPI v2 documents that Kubernetes publishes:
// `kubectl get --raw /openapi/v2`, or api/openapi-spec/swagger.json in its repository.
// Usage: node scripts/generate-schema.mjs 1.29=old.json … 1.34=new.json   (oldest first)
import { readFileSync, writeFileSync } from 'node:fs';

const CHECKED_KINDS = [
  ...['Pod', 'ReplicationController', 'Service', 'ConfigMap', 'Secret', 'LimitRange'].map((kind) => `core.v1.${kind}`),
  ...['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet'].map((kind) => `apps.v1.${kind}`),
  ...['Job', 'CronJob'].map((kind) => `batch.v1.${kind}`),
];
const LEAVES = { Quantity: 'quantity', IntOrString: 'intOrString', Time: 'any', FieldsV1: 'any' };

const shortName = (reference) => reference.split('.').at(-1);

function typeOf(property, visit) {
  if (property.$ref) return LEAVES[shortName(property.$ref)] ?? visit(property.$ref.split('/').at(-1));
  if (property.type === 'array') return `[]${typeOf(property.items, visit)}`;
  if (property.type === 'object') return `{}${typeOf(property.additionalProperties, visit)}`;
  if (property.type === 'string') return property.format === 'byte' ? 'bytes' : 'string';
  return property.type === 'boolean' ? 'bool' : property.format;
}

/** Each field's type, followed by `@release` where the oldest document lacks the field. */
function addTypes(types, { definitions }, since) {
  const seen = new Set();
  const visit = (id) => {
    const name = shortName(id);
    if (seen.has(id)) return name;
    seen.add(id);
    const suffix = name in types ? since : '';
    types[name] ??= {};
    for (const [field, property] of Object.entries(definitions[id].properties)) {
      // The API server discards the status of what it is sent, and dumps from newer clusters have more of it.
      const type = field === 'status' ? 'any' : typeOf(property, visit);
      types[name][field] ??= type + suffix;
    }
    return name;
  };
  for (const kind of CHECKED_KINDS) visit(`io.k8s.api.${kind}`);
}

function addKinds(kinds, { paths }, release) {
  for (const [path, { post }] of Object.entries(paths)) {
    if (!post || path.includes('{name}')) continue;
    const { group, version, kind } = post['x-kubernetes-group-version-kind'];
    const key = `${group ? `${group}/` : ''}${version} ${kind}`;
    kinds[key] = [kinds[key]?.[0] ?? release, release, path.includes('{namespace}')];
  }
}

const releases = process.argv.slice(2).map((argument) => argument.split('='));
const types = {};
const kinds = {};
for (const [index, [release, file]] of releases.entries()) {
  const document = JSON.parse(readFileSync(file, 'utf8'));
  addTypes(types, document, index === 0 ? '' : `@${release}`);
  addKinds(kinds, document, release);
}
const rows = (table) =>
  Object.keys(table)
    .sort()
    .map((key) => `  ${JSON.stringify(key)}: ${JSON.stringify(table[key])},`)
    .join('\n');

writeFileSync(
  new URL('../src/engine/api-server/schema.generated.ts', import.meta.url),
  `// Made by scripts/generate-schema.mjs from the OpenAPI documents of Kubernetes (Apache-2.0). Do not edit.

export const OLDEST_SCHEMA = '${releases[0][0]}';
export const NEWEST_SCHEMA = '${releases.at(-1)[0]}';

/** For each built-in kind: the first and last of those releases to serve it, and whether it has a namespace. */
export const KINDS: Readonly<Record<string, readonly [string, string, boolean]>> = {
${rows(kinds)}
};

/** Each field's type. \`[]\` is a list, \`{}\` a map, and \`@\` names the release that added the field. */
export const TYPES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
${rows(types)}
};
`,
);
