import { mapNode, withEntry } from '../model/build.ts';
import { type ApiObject, typeOf } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { isLive } from '../model/live.ts';
import { at, booleanAt, entriesAt, type Json, type MapNode, textAt, toJson } from '../model/node.ts';
import { headOriginOf, placeText } from '../model/origin.ts';
import { patchDuplicates } from './patch-duplicates.ts';

const definedTwice = defineRule(
  'defined-twice',
  'warning',
  'Two different objects have the same kind, namespace and name.',
  'Keep one definition. If the files are for different clusters, name them as separate builds in `.whyenv.yaml`.',
);
const updateRefused = defineRule(
  'update-refused',
  'error',
  'A second definition changes a field that cannot be changed.',
  'Keep one definition, rename one, or delete the object before you apply the second.',
);

/** The fields that an update cannot change, and what the API server says to an attempt. */
const FROZEN = new Map<string, { readonly paths: readonly string[]; readonly complaint: string }>([
  [
    'Pod',
    {
      paths: ['spec'],
      complaint: 'Forbidden: pod updates may not change fields other than `spec.containers[*].image`',
    },
  ],
  ['Job.batch', { paths: ['spec.template'], complaint: 'field is immutable' }],
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].map(
    (kind) => [`${kind}.apps`, { paths: ['spec.selector'], complaint: 'field is immutable' }] as const,
  ),
]);
const IMMUTABLE = {
  paths: ['data', 'binaryData', 'stringData', 'immutable'],
  complaint: 'Forbidden: field is immutable when `immutable` is set',
};

/** JSON with sorted keys and no nulls. `skipped` is a key that may differ. */
function fingerprint(node: MapNode, path: string, skipped?: string): string | undefined {
  const found = path ? at(node, ...path.split('.')) : node;
  const sorted = (key: string, value: Json): Json | undefined => {
    if (key === skipped || value === null) return undefined;
    return typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  };
  return found && JSON.stringify(toJson(found), sorted);
}

/** kubectl removes only keys that it finds under `data`, and the server has moved those of `stringData` there. */
function withLingeringKeys(earlier: MapNode, later: MapNode): MapNode {
  if (at(earlier, 'data') && !at(later, 'data')) return later;
  const lingering = [...entriesAt(earlier, 'stringData')].filter(
    ([key]) => !at(later, 'data', key) && !at(earlier, 'data', key),
  );
  return lingering.length
    ? withEntry(later, 'stringData', mapNode([...lingering, ...entriesAt(later, 'stringData')]))
    : later;
}

/** The field that the second definition may not change, with the API server's complaint. */
function frozenChange(type: string, earlier: MapNode, later: MapNode): [string, string] | undefined {
  if (type === 'Secret' && (textAt(earlier, 'type') || 'Opaque') !== (textAt(later, 'type') || 'Opaque'))
    return ['type', `Invalid value: "${textAt(later, 'type') || 'Opaque'}": field is immutable`];
  const address =
    type === 'Service' && textAt(earlier, 'spec', 'type') !== 'ExternalName' && textAt(later, 'spec', 'clusterIP');
  if (address && address !== textAt(earlier, 'spec', 'clusterIP'))
    return ['spec.clusterIPs[0]', `Invalid value: ["${address}"]: may not change once set`];
  const frozen = booleanAt(earlier, 'immutable') ? IMMUTABLE : FROZEN.get(type);
  const skipped = type === 'Pod' ? 'image' : undefined;
  const path = frozen?.paths.find((each) => fingerprint(earlier, each, skipped) !== fingerprint(later, each, skipped));
  return frozen && path ? [path, frozen.complaint] : undefined;
}

/** A Service keeps its address when an update names none. */
function withAddress(earlier: MapNode, later: MapNode): MapNode {
  const address = at(earlier, 'spec', 'clusterIP');
  return address && !textAt(later, 'spec', 'clusterIP') ? withEntry(later, ['spec', 'clusterIP'], address) : later;
}

/** What the cluster holds after `later` is applied over `earlier`. `isHeld` says that `earlier` is no part of the build. */
export function reapply(
  earlier: ApiObject,
  later: ApiObject,
  isServerSide: boolean,
  isHeld: boolean,
): { object: ApiObject; findings: Finding[] } {
  const type = typeOf(later);
  // The files are what the cluster is to become, so its own version of an object is no second definition.
  if (isLive(earlier.node))
    return {
      object: type === 'Service' ? { ...later, node: withAddress(earlier.node, later.node) } : later,
      findings: [],
    };
  const subject = `${later.kind} ${later.name}`;
  const place = headOriginOf(at(later.node, 'metadata', 'name'));
  const first = placeText(headOriginOf(at(earlier.node, 'metadata', 'name')));
  if (fingerprint(earlier.node, '') === fingerprint(later.node, '')) return { object: later, findings: [] };
  const [changed, complaint] = frozenChange(type, earlier.node, later.node) ?? [];
  if (changed) {
    const finding = updateRefused({
      at: place,
      summary: `${subject} is defined twice, and its ${changed} cannot be changed, so the first (${first}) stays.`,
      remedy: 'Keep one definition.',
      realError: `The ${later.kind} "${later.name}" is invalid: ${changed}: ${complaint}`,
    });
    return { object: earlier, findings: [finding] };
  }
  const carryOver = type === 'Secret' ? withLingeringKeys : type === 'Service' ? withAddress : undefined;
  const patched = isServerSide ? { node: later.node, findings: [] } : patchDuplicates(earlier, later);
  const node = carryOver?.(earlier.node, later.node) ?? patched.node;
  const reason = `${subject} is defined again at ${placeText(place)}, which replaces this definition.`;
  const replaces = { node: earlier.node, loss: 'removed', reason, cause: at(later.node, 'metadata', 'name') } as const;
  const summary = `${subject} is defined twice; this one replaces the one at ${first}.`;
  return {
    object: { ...later, node: { ...node, replaces } },
    findings: [
      isHeld
        ? definedTwice({ at: place, severity: 'info', summary: `${summary} That one is outside this build.` })
        : definedTwice({ at: place, summary, remedy: 'Keep one definition, or rename one.' }),
      ...patched.findings,
    ],
  };
}
