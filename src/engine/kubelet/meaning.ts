import { derived } from '../model/caches.ts';
import type { ApiObject } from '../model/cluster.ts';
import { linkPrefix } from '../model/link-prefix.ts';
import { at, itemsAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf, placeText } from '../model/origin.ts';
import { listed } from '../model/prose.ts';
import { unknown } from '../model/value.ts';
import type { ContainerContext } from './context.ts';
import type { Meaning } from './expand.ts';
import { linksEnabled } from './link-set.ts';
import { hasClusterIp } from './links.ts';
import { isSecret } from './secrecy.ts';

const LINK_NAME =
  /^([A-Z][A-Z0-9_]*?)_(?:SERVICE_HOST|SERVICE_PORT(?:_[A-Z0-9_]+)?|PORT_\d+_(?:TCP|UDP|SCTP)(?:_[A-Z]+)?)$/;
const RUNTIME_NAMES = new Set(['PATH', 'HOSTNAME', 'HOME']);

const byLinkPrefix = derived((services: readonly ApiObject[]): ReadonlyMap<string, readonly ApiObject[]> => {
  const byPrefix = new Map<string, ApiObject[]>();
  for (const service of services) {
    const key = linkPrefix(service.name);
    if (!byPrefix.get(key)?.push(service)) byPrefix.set(key, [service]);
  }
  return byPrefix;
});

/** Why a name that looks like a Service link is none here, where the files can tell. */
export function whyNoLink(context: ContainerContext, name: string): string | undefined {
  const prefix = LINK_NAME.exec(name)?.[1];
  if (!prefix) return undefined;
  const services = byLinkPrefix(context.cluster.list('Service')).get(prefix) ?? [];
  const local = services.find(({ namespace }) => namespace === context.pod.namespace);
  const [other] = services;
  if (!linksEnabled(context.pod)) return 'Service links are off in this pod.';
  if (local)
    return `Service ${local.name} ${hasClusterIp(local) ? 'has no such port' : 'has no cluster IP, so it makes no links'}.`;
  return (
    other && `Service ${other.name} is in namespace ${other.namespace}, and Service links do not cross namespaces.`
  );
}

/** Where each entry, and each name, stands in an `env` list. */
const positionsIn = derived((entries: readonly Node[]): ReadonlyMap<Node | string | undefined, readonly number[]> => {
  const positions = new Map<Node | string | undefined, number[]>();
  for (const [index, entry] of entries.entries()) {
    for (const key of [entry, textAt(entry, 'name')]) if (!positions.get(key)?.push(index)) positions.set(key, [index]);
  }
  return positions;
});

/** The first entry of the container's `env` with this name, from `current` on. */
export function entryFrom({ spec }: ContainerContext, current: Node, name: string): Node | undefined {
  if (textAt(current, 'name') === name) return current;
  const entries = itemsAt(spec, 'env');
  const positions = positionsIn(entries);
  const start = positions.get(current)?.at(-1) ?? 0;
  return entries[positions.get(name)?.find((index) => index > start) ?? -1];
}

function whyUndefined(
  context: ContainerContext,
  name: string,
  later: Node | undefined,
  current: Node | undefined,
): string {
  if (later && later === current) return `${name} refers to itself, and no earlier source sets it.`;
  if (later)
    return `${name} is defined later, at ${placeText(headOriginOf(later)) || 'the end of env'}, and a reference sees only what comes before it.`;
  const exclusion = context.defined.byName.get(name)?.at(-1)?.exclusion;
  if (exclusion) return `${name} is not set. ${exclusion.reason}`;
  if (RUNTIME_NAMES.has(name) && !context.isWindows)
    return `The runtime or the image sets ${name}, after the kubelet has expanded references.`;
  return whyNoLink(context, name) ?? `Nothing in the pod defines ${name}.`;
}

/** What `$(name)` gives at this point: in the `env` entry `current` or, without one, in `command` and `args`. */
export function meaningOf(context: ContainerContext, name: string, current?: Node): Meaning {
  const definition = context.defined.current(name) ?? context.links.byName.get(name)?.at(-1);
  const mayBeOverriddenBy = context.defined.possibleOverriders(name, definition);
  if (definition) {
    const { value, origin, isInvalidUtf8 } = definition;
    const reason = `At this point ${name} comes from ${definition.source}.`;
    return {
      outcome: 'expanded',
      value,
      secret: isSecret(name, definition),
      reason,
      from: origin,
      isInvalidUtf8,
      mayBeOverriddenBy,
    };
  }
  const later = current && entryFrom(context, current, name);
  const from = later && later !== current ? headOriginOf(at(later, 'name') ?? later) : undefined;
  // In a command, `$(date)` is a shell's, and no key is named so.
  const couldBeKey = /^[-.\w]+$/.test(name) && (current !== undefined || /[A-Z]/.test(name));
  if (mayBeOverriddenBy.length > 0 && couldBeKey) {
    const reason = `${listed(mayBeOverriddenBy)} may define ${name}. If not, the reference stays as written.`;
    return {
      outcome: 'unknown',
      value: unknown(`${name}, if ${listed(mayBeOverriddenBy).replace(' and ', ' or ')} has it`),
      reason,
      from,
    };
  }
  if (!context.cluster.settings.complete && !later && LINK_NAME.test(name) && !whyNoLink(context, name)) {
    const reason = `A Service that is not among the files may define ${name}. If not, the reference stays as written.`;
    return { outcome: 'unknown', value: unknown(`${name}, if that Service exists`), reason };
  }
  return { outcome: 'literal', value: `$(${name})`, reason: whyUndefined(context, name, later, current), from };
}
