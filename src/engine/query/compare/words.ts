import { diffArrays } from 'diff';
import { valueText } from '../../model/value.ts';
import type { Container, Word } from '../../report.ts';
import type { WordChange } from './types.ts';

/** Past this many edits, two lists count as replaced whole. */
const MOST_EDITS = 1000;

const textOf = ({ value }: Word): string => valueText(value);
const flagOf = (word: Word): string | undefined => /^(-[^=\s]*)=/.exec(textOf(word))?.[1];

type Placed = readonly [index: number, word: Word];

/** Of the items between two that both sides have, pairs those of one flag, and then the rest in their order. */
function changesAmong(field: Word['field'], removed: readonly Placed[], added: readonly Placed[]): WordChange[] {
  const rest = new Set(removed);
  const take = (fits: (word: Word) => boolean): Word | undefined => {
    const found = [...rest].find(([, word]) => fits(word));
    if (found) rest.delete(found);
    return found?.[1];
  };
  const changes = added.map(([index, right]) => ({
    field,
    index,
    left: take((word) => flagOf(word) === flagOf(right)),
    right,
  }));
  return [...Array.from(rest, ([index, left]) => ({ field, index, left })), ...changes];
}

function compareField(field: Word['field'], before: readonly Word[], after: readonly Word[]): WordChange[] {
  const [left, right] = [[...before.entries()], [...after.entries()]];
  const runs = diffArrays(before.map(textOf), after.map(textOf), { maxEditLength: MOST_EDITS });
  if (!runs) return changesAmong(field, left, right);
  const changes: WordChange[] = [];
  let [removed, added]: [Placed[], Placed[]] = [[], []];
  for (const run of runs) {
    const [gone, come] = [run.added ? [] : left.splice(0, run.count), run.removed ? [] : right.splice(0, run.count)];
    if (run.removed) removed = gone;
    else if (run.added) added = come;
    else {
      changes.push(...changesAmong(field, removed, added));
      [removed, added] = [[], []];
    }
  }
  return [...changes, ...changesAmong(field, removed, added)];
}

/** Compares `command` and `args` as sequences, so that one more item is one change. */
export function compareWords(left: Container, right: Container): WordChange[] {
  return (['command', 'args'] as const).flatMap((field) => {
    const [before = [], after = []] = [left, right].map(({ words }) => words.filter((word) => word.field === field));
    return compareField(field, before, after);
  });
}
