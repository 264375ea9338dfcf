export interface Kind {
  readonly kind: string;
  /** As `kubectl get` takes it. */
  readonly resource: string;
  /** What it makes, or else what its absence leaves open. */
  readonly role: 'workload' | 'data' | 'environment';
  readonly aliases?: readonly string[];
  /** The webhook that alone needs it. */
  readonly webhook?: string;
}

const workload = (kind: string, group: string, ...aliases: string[]): Kind => {
  const name = kind.toLowerCase();
  return { kind, resource: `${name}s${group}`, role: 'workload', aliases: [name, `${name}s`, ...aliases] };
};

export const PODS = workload('Pod', '', 'po');

/** What is read. An operator's own objects are not, since what it made of them is there. */
export const KINDS: readonly Kind[] = [
  { kind: 'ConfigMap', resource: 'configmaps', role: 'data' },
  { kind: 'Secret', resource: 'secrets', role: 'data' },
  { kind: 'Service', resource: 'services', role: 'environment' },
  { kind: 'LimitRange', resource: 'limitranges', role: 'environment' },
  { kind: 'ServiceAccount', resource: 'serviceaccounts', role: 'environment', webhook: 'eks-irsa' },
  {
    kind: 'Instrumentation',
    resource: 'instrumentations.opentelemetry.io',
    role: 'environment',
    webhook: 'opentelemetry',
  },
  workload('Deployment', '.apps', 'deploy'),
  workload('StatefulSet', '.apps', 'sts'),
  workload('DaemonSet', '.apps', 'ds'),
  workload('ReplicaSet', '.apps', 'rs'),
  workload('CronJob', '.batch', 'cj'),
  workload('Job', '.batch'),
  workload('ReplicationController', '', 'rc'),
  PODS,
];

/** `TYPE/NAME`, as kubectl takes it. */
export const OBJECT_NAME = /^([a-z][a-z\d.-]*)\/([a-z\d][a-z\d.-]*)$/i;

/** True for `deploy/api` and `statefulset.apps/db`. */
export function isWorkloadName(word: string): boolean {
  const type = OBJECT_NAME.exec(word)?.[1]
    ?.toLowerCase()
    .replace(/(?:\.v1)?\.(?:apps|batch)$/, '');
  return KINDS.some(({ aliases }) => type !== undefined && aliases?.includes(type));
}
