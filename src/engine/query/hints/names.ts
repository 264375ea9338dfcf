import { distance } from 'fastest-levenshtein';
import { placeOf } from '../../model/origin.ts';
import type { Row } from '../../report.ts';
import { type Hint, MOST_OF_A_KIND, type Question, skeletonOf } from './hint.ts';

const isFromEnvFrom = ({ winner }: Row): boolean => winner.layerId.startsWith('envFrom');

/** A key of the name that arrives under another. */
function renamingHints({ container, name }: Question): Hint[] {
  return container.ownEnv.flatMap((row): Hint[] => {
    const { holder, via, source } = row.winner;
    if (holder?.key !== name) return [];
    const at = { ...via, variable: row.name };
    if (!isFromEnvFrom(row)) {
      return [{ ...at, kind: 'renamed', text: `An env entry reads this key of ${source} under the name ${row.name}.` }];
    }
    const prefix = row.name.slice(0, -name.length);
    return [
      {
        ...at,
        kind: 'prefix',
        text: `${source} has this key, but its envFrom entry has the prefix ${prefix}, so it arrives as ${row.name}.`,
      },
    ];
  });
}

function prefixHints({ container, name }: Question): Hint[] {
  return container.ownEnv.flatMap((row): Hint[] => {
    if (row.link || row.winner.layer === 'runtime') return [];
    const at = { ...placeOf(row.winner), kind: 'prefix', variable: row.name } as const;
    if (row.name.endsWith(`_${name}`)) {
      return [{ ...at, text: `${row.name} is set: the same name with the prefix ${row.name.slice(0, -name.length)}.` }];
    }
    if (!name.endsWith(`_${row.name}`)) return [];
    const prefix = name.slice(0, -row.name.length);
    const remedy = isFromEnvFrom(row) && row.winner.holder?.key === row.name ? ' Its envFrom entry can add one.' : '';
    return [{ ...at, text: `${row.name} is set, without the prefix ${prefix}.${remedy}` }];
  });
}

function differenceOf(name: string, other: string): string {
  if (name.toUpperCase() === other.toUpperCase()) return 'Names are case sensitive.';
  if (/^export\s/.test(other)) return 'The word export became part of the name.';
  if (other.trim() === name) return 'Its name has white space at one end.';
  return skeletonOf(name) === skeletonOf(other)
    ? 'Names have to match exactly, separators too.'
    : 'Is one of the two misspelt?';
}

function spellingHints({ container, name }: Question): Hint[] {
  const wanted = skeletonOf(name);
  // Two edits cover a swap of neighbours, but would make short names all alike.
  const most = wanted.length < 4 ? 0 : wanted.length < 7 ? 1 : 2;
  const sorted = (text: string): string => [...text].sort().join('');
  const near = (other: string): number => {
    const skeleton = skeletonOf(other);
    if (other === name || Math.abs(skeleton.length - wanted.length) > most) return -1;
    const edits = distance(wanted, skeleton);
    return edits <= most || (edits === 2 && most > 0 && sorted(skeleton) === sorted(wanted)) ? edits : -1;
  };
  const set = container.env.flatMap(({ name: other, winner }) => {
    const edits = near(other);
    if (edits < 0) return [];
    const text = `${other} is set, by ${winner.source}. ${differenceOf(name, other)}`;
    // The name of an env entry stands a line above its value.
    const isEntry = winner.layer === 'env' && winner.via?.file === winner.file;
    return [
      {
        edits,
        hint: { ...placeOf((isEntry && winner.via) || winner), kind: 'spelling', text, variable: other } as Hint,
      },
    ];
  });
  const lost = container.unset.flatMap(({ name: other, candidates: [first] }) => {
    const edits = near(other);
    if (edits < 0 || !first) return [];
    const text = `${first.source} offers ${other}, which does not arrive either. ${first.reason}`;
    return [{ edits, hint: { ...placeOf(first), kind: 'spelling', text } as Hint }];
  });
  return [...set, ...lost].sort((a, b) => a.edits - b.edits).map(({ hint }) => hint);
}

/** `REDIS_ADDR` for `REDIS_HOST`: the program and the manifest may have chosen different last words. */
function relatedHints({ container, name }: Question): Hint[] {
  const stemOf = (each: string): string => each.slice(0, each.lastIndexOf('_') + 1).toUpperCase();
  const stem = stemOf(name);
  const related = stem.length < 3 ? [] : container.ownEnv.filter((row) => !row.link && stemOf(row.name) === stem);
  // A stem that many names share, such as the program's own, singles out none.
  if (related.length > MOST_OF_A_KIND) return [];
  return related.map(({ name: other, winner }) => ({
    ...placeOf(winner),
    kind: 'spelling',
    text: `${other} is set, by ${winner.source}, and differs only in its last word.`,
    variable: other,
  }));
}

/** Variables of the container that have nearly this name. */
export function nameHints(question: Question): Hint[] {
  const seen = new Set<string | undefined>();
  const isNew = ({ variable }: Hint): boolean =>
    variable === undefined || (!seen.has(variable) && !!seen.add(variable));
  const hints = [renamingHints, spellingHints, prefixHints].flatMap((find) =>
    find(question).filter(isNew).slice(0, MOST_OF_A_KIND),
  );
  return hints.length > 0 ? hints : relatedHints(question);
}
