// Kubernetes' strategic merge, as far as it concerns a container. kustomize has its own, with another order.
import { listNode, withEntry, withLost } from '../../model/build.ts';
import type { Finding } from '../../model/finding.ts';
import { at, isNull, listAt, type MapNode, type Node, type Past, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { ignored, nameOf } from '../entries.ts';
import { type Built, ignoresEnv } from './operator-env.ts';

export interface Merge {
  /** The two sides in words, such as `the stepTemplate` and `the step`. */
  readonly base: string;
  readonly patch: string;
  /** True for a patch that the user writes as one. A container that is used as a patch loses its empty fields first. */
  readonly isRaw?: boolean;
  /** True where the program mends an entry that ends up with both `value` and `valueFrom`. */
  readonly mendsSources?: boolean;
}

const isEmpty = (node: Node): boolean =>
  node.type === 'list' ? node.items.length === 0 : isNull(node) || textAt(node) === '';

function mergedMap(base: MapNode, patch: MapNode, isRaw = false): MapNode {
  const entries = new Map(base.entries);
  for (const [key, child] of patch.entries) {
    const old = entries.get(key);
    if (isRaw && isNull(child)) entries.delete(key);
    else if (old?.type === 'map' && child.type === 'map') entries.set(key, mergedMap(old, child, isRaw));
    else if (isRaw || !old || !isEmpty(child)) entries.set(key, child);
  }
  return { ...patch, entries };
}

/** The patch's items keep their order. One of the base alone goes before an item of the patch only if the base has it so. */
function interleaved(base: readonly Node[], patched: readonly Node[]): Node[] {
  const positions = new Map(base.map((item, index) => [nameOf(item), index] as const).reverse());
  const names = new Set(patched.map(nameOf));
  const waiting = base.filter((item) => !names.has(nameOf(item))).reverse();
  const items: Node[] = [];
  for (const item of patched) {
    const position = positions.get(nameOf(item)) ?? -1;
    for (let next = waiting.at(-1); next && (positions.get(nameOf(next)) ?? 0) < position; next = waiting.at(-1)) {
      items.push(next);
      waiting.pop();
    }
    items.push(item);
  }
  return items.concat(waiting.reverse());
}

const hasContent = (entry: Node): boolean => Boolean(textAt(entry, 'value') || at(entry, 'valueFrom'));

function mergedEnv(base: readonly Node[], patch: readonly Node[], how: Merge, findings: Finding[]): [Node[], Past[]] {
  const byName = new Map(base.map((entry) => [nameOf(entry), entry]));
  const lost: Past[] = [];
  const patched = patch.map((entry) => {
    const variable = nameOf(entry);
    const old = byName.get(variable);
    if (old?.type !== 'map' || entry.type !== 'map') return entry;
    if (!how.isRaw && !hasContent(entry) && hasContent(old)) {
      const reason = `An empty value in ${how.patch} counts as none, so that of ${how.base} stays.`;
      const remedy = `Take ${variable} out of ${how.base}, or give it a value here.`;
      findings.push(
        ignoresEnv({ at: headOriginOf(entry), summary: `${variable} is not emptied. ${reason}`, remedy, variable }),
      );
      lost.push(ignored(entry, reason, old));
      return old;
    }
    lost.push({
      node: old,
      loss: 'shadowed',
      reason: `The entry of ${how.patch} is merged over that of ${how.base}.`,
      cause: entry,
    });
    const merged = mergedMap(old, entry, how.isRaw);
    return how.mendsSources && textAt(merged, 'value') && at(merged, 'valueFrom') ? entry : merged;
  });
  return [interleaved(base, patched), lost];
}

function withReplacedEnvFrom(container: MapNode, base: MapNode, how: Merge, findings: Finding[]): MapNode {
  const [old, own] = [listAt(base, 'envFrom'), listAt(container, 'envFrom')];
  if (!old || !own || old === own) return container;
  const sourceOf = (entry: Node): string =>
    [textAt(entry, 'prefix'), textAt(entry, 'configMapRef', 'name'), textAt(entry, 'secretRef', 'name')].join('/');
  const kept = new Set(own.items.map(sourceOf));
  const dropped = old.items.filter((entry) => !kept.has(sourceOf(entry)));
  const reason = `The envFrom of ${how.patch} replaces that of ${how.base} whole.`;
  const summary = `${reason} Unlike env, the two lists are not merged.`;
  if (dropped.length > 0)
    findings.push(ignoresEnv({ at: headOriginOf(own), summary, remedy: `Repeat the sources of ${how.base} here.` }));
  return withEntry(
    container,
    'envFrom',
    withLost(
      own,
      dropped.map((entry) => ignored(entry, reason, own)),
    ),
  );
}

/** `patch` laid over `base`: `env` by name, and `envFrom` as a whole. */
export function mergedContainer(base: Built | undefined, patch: Built, how: Merge): Built {
  if (!base) return patch;
  const findings = [...base.findings, ...patch.findings];
  const container = withReplacedEnvFrom(
    mergedMap(base.container, patch.container, how.isRaw),
    base.container,
    how,
    findings,
  );
  const [old, own] = [listAt(base.container, 'env'), listAt(patch.container, 'env')];
  if (!old || !own) return { container, findings };
  const [items, lost] = mergedEnv(old.items, own.items, how, findings);
  const env = withLost({ ...listNode(items, own), replaces: own.replaces }, [
    ...(old.lost ?? []),
    ...(own.lost ?? []),
    ...lost,
  ]);
  return { container: withEntry(container, 'env', env), findings };
}
