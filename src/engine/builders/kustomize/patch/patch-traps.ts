import { derived } from '../../../model/caches.ts';
import { defineRule } from '../../../model/finding.ts';
import type { ListNode, Node, Past } from '../../../model/node.ts';
import { headOriginOf, type Span } from '../../../model/origin.ts';
import { pastOf } from '../core/edit.ts';
import { rawAt } from '../core/resources.ts';
import type { Step } from '../core/run.ts';
import type { Site } from './strategic-merge.ts';

// Whether a patch did harm shows only in the finished build, since a later one may mend it. So merging leaves marks.

const entryIgnored = defineRule(
  'patch-entry-ignored',
  'warning',
  'kustomize does not merge an entry of a patch as written.',
  'Rewrite the entry as the message says, or use a JSON patch, which does just what it states.',
);

/** Why a list was replaced where its author may have expected a merge. */
export const WHOLESALE = {
  'no-merge': 'a patch never merges this list',
  'no-schema': 'kustomize has no merge key for this kind',
  'json-add': 'add on a list that exists overwrites it',
} as const;

export interface Wholesale extends Past {
  readonly why?: keyof typeof WHOLESALE;
}

export function replacedWhole(
  step: Step,
  old: ListNode,
  next: Node,
  field: string,
  cause: Span,
  why: keyof typeof WHOLESALE = field === 'envFrom' ? 'no-merge' : 'no-schema',
): Node {
  const replaces: Wholesale = {
    ...pastOf(step, old, 'removed', `replaces ${field} whole: ${WHOLESALE[why]}`, cause),
    why,
  };
  return { ...next, replaces };
}

export function noteIgnored({ step, field }: Site, item: Node, why: string): void {
  if (field !== 'env') return;
  const variable = rawAt(item, 'name') || undefined;
  const summary = `${variable ? `The entry for ${variable}` : 'This env entry'} does not do what it says: ${why}.`;
  const remedy = why.startsWith('$patch')
    ? 'Set the field that should go to null instead.'
    : variable && 'Give each name one entry.';
  step.run.findings.push(entryIgnored({ at: headOriginOf(item), summary, remedy, variable }));
}

export const REFERENCE = /\$\$|\$\(([^)$]{1,253})\)/g;

export const referencesIn = (text: string): string[] =>
  text.includes('$(') ? [...text.matchAll(REFERENCE)].flatMap((match) => match[1] ?? []) : [];

/** How a patch put an `env` entry above entries that it refers to. */
export interface Lift {
  /** The patch's own entry. */
  readonly by: Node;
  readonly over: readonly string[];
  /** All the entries that the patch names. */
  readonly named: ReadonlyMap<string, number>;
}

export type Lifted = Node & { readonly lift?: Lift };

/** The index of the first entry of each name. */
export const placesOf = derived(
  (items: readonly Node[]): ReadonlyMap<string, number> =>
    new Map([...items.entries()].reverse().map(([index, item]) => [rawAt(item, 'name'), index])),
);

export function markLifts(olds: readonly Node[], patches: readonly Node[], items: readonly Node[]): Lifted[] {
  const [before, inPatch, after] = [placesOf(olds), placesOf(patches), placesOf(items)];
  return items.map((item, index) => {
    const name = rawAt(item, 'name');
    const by = patches[inPatch.get(name) ?? -1];
    if (!by) return item;
    const wasAbove = (other: string): boolean => (before.get(other) ?? olds.length) < (before.get(name) ?? olds.length);
    const over = referencesIn(rawAt(item, 'value')).filter(
      (other) => wasAbove(other) && (after.get(other) ?? 0) > index,
    );
    return over.length > 0 ? { ...item, lift: { by, over, named: inPatch } } : item;
  });
}
