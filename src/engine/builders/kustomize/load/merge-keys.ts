import { at, entriesAt, itemsAt, type Node, scalarAt } from '../../../model/node.ts';
import type { Releases } from '../../../model/release.ts';
import { gvkAt } from '../core/field-specs.ts';
import type { Level } from '../core/level.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { type Gvk, rawAt } from '../core/resources.ts';
import { fail, type Run, type Schema } from '../core/run.ts';
import { readSettings } from './load.ts';

export const oneMerge = kustomizeReleases.change(
  '3.8.5',
  'Patched and new entries of a list come first, and only the API versions of kustomize’s own schema have merge keys. Before, entries kept their order where they could.',
);
const knowsCronJob = kustomizeReleases.change(
  '4.3.0',
  'A batch/v1 CronJob has merge keys. Before, a patch replaced its lists whole.',
);

function holding(fields: Readonly<Record<string, Schema>>, keys?: readonly string[]): Schema {
  const byName = new Map(Object.entries(fields));
  return { keys, field: (name) => byName.get(name) };
}

const keyed = (...keys: readonly string[]): Schema => holding({}, keys);

const BY_NAME = keyed('name');
const metadata = holding({ finalizers: keyed(), ownerReferences: keyed('uid') });
const CONTAINER = { env: BY_NAME, volumeMounts: keyed('mountPath'), volumeDevices: keyed('devicePath') };
const CONTAINERS = holding({ ...CONTAINER, ports: keyed('containerPort', 'protocol') }, ['name']);
const object = (fields: Readonly<Record<string, Schema>>): Schema =>
  holding({ metadata, status: holding({ conditions: keyed('type') }), ...fields });
const POD = object({
  spec: holding({
    containers: CONTAINERS,
    initContainers: CONTAINERS,
    ephemeralContainers: holding(CONTAINER, ['name']),
    volumes: BY_NAME,
    imagePullSecrets: BY_NAME,
    hostAliases: keyed('ip'),
    topologySpreadConstraints: keyed('topologyKey', 'whenUnsatisfiable'),
  }),
});
const WORKLOAD = object({ spec: holding({ template: POD }) });
const OTHER = object({});

const BY_KIND = new Map<string, Schema>([
  ...'Deployment ReplicaSet DaemonSet StatefulSet Job ReplicationController'
    .split(' ')
    .map((kind) => [kind, WORKLOAD] as const),
  ['Pod', POD],
  ['PodTemplate', object({ template: POD })],
  ['CronJob', object({ spec: holding({ jobTemplate: WORKLOAD }) })],
  ['Service', object({ spec: holding({ ports: keyed('port', 'protocol') }) })],
  ['ServiceAccount', object({ secrets: BY_NAME })],
  ['MutatingWebhookConfiguration', object({ webhooks: BY_NAME })],
  ['ValidatingWebhookConfiguration', object({ webhooks: BY_NAME })],
]);

const SERVED = /^(\/v1|apps\/v1|(batch|policy|[a-z.]+\.k8s\.io)\/v1(beta1)?|autoscaling\/v(1|2beta.))$/;

export function isBuiltIn({ group, version, kind }: Gvk, settings: Releases): boolean {
  const api = `${group}/${version}`;
  if (api === 'batch/v1' && kind === 'CronJob') return knowsCronJob.in(settings);
  if (/^(gateway|snapshot)\./.test(group)) return false;
  return SERVED.test(api) || (!oneMerge.in(settings) && /^(apps|extensions)\//.test(api));
}

export function schemaOf(run: Run, gvk: Gvk): Schema | undefined {
  run.hasBuiltInSchema ??= true;
  const custom = run.customSchemas?.get(`${gvk.group}/${gvk.version}/${gvk.kind}`);
  return (
    custom ?? (run.hasBuiltInSchema && isBuiltIn(gvk, run.settings) ? (BY_KIND.get(gvk.kind) ?? OTHER) : undefined)
  );
}

const BUILT_IN_DEFINITIONS = new Map([
  ['PodTemplateSpec', POD],
  ['PodSpec', POD.field('spec')],
  ['Container', CONTAINERS],
  ['ObjectMeta', metadata],
]);

function customSchema(run: Run, definitions: Node | undefined, node: Node): Schema {
  const strategy = rawAt(node, 'x-kubernetes-patch-strategy');
  const mapKeys = itemsAt(node, 'x-kubernetes-list-map-keys').map((key) => rawAt(key));
  const keys = mapKeys.length > 0 ? mapKeys : [rawAt(node, 'x-kubernetes-patch-merge-key')].filter(Boolean);
  const fields = new Map<string, Schema | undefined>();
  const lookUp = (name: string): Schema | undefined => {
    const item = at(node, 'items') ?? node;
    const type = rawAt(item, '$ref').replace('#/definitions/', '');
    const definition = type ? at(definitions, type) : item;
    if (!definition) {
      const builtIn = run.hasBuiltInSchema ? BUILT_IN_DEFINITIONS.get(type.replace(/^io\.k8s\..*\./, '')) : undefined;
      return builtIn?.field(name);
    }
    const property = at(definition, 'properties', name) ?? at(definition, 'additionalProperties');
    return property && customSchema(run, definitions, property);
  };
  return {
    keys: strategy.split(',').includes('merge') ? keys : undefined,
    field: (name) => fields.get(name) ?? fields.set(name, lookUp(name)).get(name),
  };
}

/** Reads the first `openapi` file of a build; kustomize ignores later ones. */
export function addOpenApi({ run, folder, kustomization }: Level): void {
  const version = scalarAt(kustomization, 'openapi', 'version');
  if (version && !/^v1\.(1[89]|2[01])\.\d+$/.test(version.text))
    fail(version, 'kustomize has no schema of this version built in.');
  const path = scalarAt(kustomization, 'openapi', 'path');
  const file = path && run.file(folder, path);
  if (!file || run.customSchemas) return;
  run.hasBuiltInSchema ??= false;
  run.customSchemas = new Map();
  const root = readSettings(run, file, () => 'any');
  const definitions = at(root, 'definitions');
  for (const definition of entriesAt(definitions).values()) {
    for (const { group, version, kind } of itemsAt(definition, 'x-kubernetes-group-version-kind').map(gvkAt)) {
      run.customSchemas.set(`${group}/${version}/${kind}`, customSchema(run, definitions, definition));
    }
  }
}
