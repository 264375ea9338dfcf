import { hostnameOverrides } from '../api-server/validate-pod.ts';
import type { Definition } from '../model/definition.ts';
import { booleanAt, contentOf, scalarAt } from '../model/node.ts';
import { originOf } from '../model/origin.ts';
import type { Pod } from '../model/pod.ts';
import type { Releases } from '../model/release.ts';
import { concat, unknown } from '../model/value.ts';
import type { ImageVariable } from '../runtime/images.ts';
import type { ContainerContext } from './context.ts';
import { IMAGE, RUNTIME, ruleBetween } from './precedence.ts';

const source = 'the container runtime';
const LONGEST_HOSTNAME = 63;

const DEFAULT_PATH: Definition = {
  column: RUNTIME,
  source,
  value: '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
};
const UNKNOWN_PATH: Definition = {
  column: RUNTIME,
  source: `the image or ${source}`,
  value: unknown('PATH of the image'),
};
const HOME: Definition = { column: RUNTIME, source, value: unknown('home of the image’s user') };
const TERM: Definition = { column: RUNTIME, source, value: 'xterm', remark: 'The container has a tty.' };

function hostname({ spec, name, namespace, status }: Pod, releases: Releases): Definition {
  if (booleanAt(spec, 'hostNetwork')) return { column: RUNTIME, source, value: unknown('host name of the node') };
  const override = scalarAt(spec, 'hostnameOverride');
  // A cluster that kept the field has its feature gate on.
  if (override?.value && (status || hostnameOverrides.in(releases)))
    return { column: RUNTIME, source, value: contentOf(override), origin: originOf(override) };
  const own = scalarAt(spec, 'hostname');
  const given = own?.value ? own : name;
  const text = contentOf(given);
  const short = typeof text === 'string' ? text.slice(0, LONGEST_HOSTNAME).replace(/[-.]+$/, '') : text;
  const subdomain = booleanAt(spec, 'setHostnameAsFQDN') ? scalarAt(spec, 'subdomain') : undefined;
  const domain = subdomain?.value ? ['.', contentOf(subdomain), `.${namespace}.svc.`, unknown('cluster domain')] : [];
  return {
    column: RUNTIME,
    source,
    value: domain.length > 0 ? concat(short, ...domain) : short,
    origin: originOf(given),
    remark: override?.value ? `Kubernetes drops hostnameOverride before ${hostnameOverrides.from}.` : undefined,
  };
}

function linuxDefaults({ pod, spec, cluster }: ContainerContext, hasImage: boolean): Map<string, Definition[]> {
  const defaults = new Map<string, Definition[]>()
    .set('HOME', [HOME])
    .set('HOSTNAME', [hostname(pod, cluster.settings)])
    .set('PATH', [hasImage ? DEFAULT_PATH : UNKNOWN_PATH]);
  if (booleanAt(spec, 'tty')) defaults.set('TERM', [{ ...TERM, origin: originOf(scalarAt(spec, 'tty')) }]);
  return defaults;
}

/** What the container runtime lays under the kubelet's variables, weakest first. No `$(VAR)` can see these. */
export function definitionsBelow(
  context: ContainerContext,
  image: readonly ImageVariable[] | undefined,
): Map<string, Definition[]> {
  const definitions = context.isWindows ? new Map<string, Definition[]>() : linuxDefaults(context, image !== undefined);
  for (const { name, value, origin, secret, source: from } of image ?? []) {
    const definition = { column: IMAGE, value, source: from, origin, secret };
    if (!definitions.get(name)?.push(definition)) definitions.set(name, [definition]);
  }
  return definitions;
}

/** All definitions of a name as the runtime leaves them: it takes an empty HOME for none, and puts its own there. */
export function afterRuntime(definitions: readonly Definition[]): readonly Definition[] {
  const sent = definitions[0] === HOME ? definitions.findLast(({ exclusion }) => !exclusion) : undefined;
  if (sent?.value !== '') return definitions;
  const ignored = { fate: 'ignored', reason: 'The container runtime takes an empty HOME for none.' } as const;
  const losers = definitions.slice(1).map((each): Definition => {
    const shadowed = { fate: 'shadowed', reason: ruleBetween(sent.column.tier, each.column.tier) } as const;
    return { ...each, exclusion: each.exclusion ?? (each === sent ? ignored : shadowed) };
  });
  return [{ ...HOME, remark: 'An empty HOME counts as not set.' }, ...losers];
}
