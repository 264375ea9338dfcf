import type { Caches } from '../model/caches.ts';
import { flatMap } from '../model/lists.ts';
import { isHidden, type SecretRange } from '../model/secrecy.ts';
import { Copies } from './copies.ts';
import { isData } from './look-alikes.ts';

/** What follows from some secrets for every value, wherever that is written. */
export interface RangeSet {
  /** The hidden texts that stand where a name belongs. */
  readonly names: readonly string[];
  readonly copies: Copies;
}

/** What a program may take for a name: a stray line, a flow map that lost a colon, or a key that ran over two lines. */
function namesIn({ form, value, name = '' }: SecretRange): string[] {
  if (form === 'name') return [value];
  if (value.startsWith('{') && isData(name))
    return value
      .split(/[{},]/)
      .map((entry) => entry.trim())
      .filter((entry) => /^\S+[\s:=;]\S/.test(entry));
  return form === undefined && /^[\w.-]+=/.test(name) ? [name.slice(name.indexOf('=') + 1)] : [];
}

const isAlike = (a: SecretRange, b: SecretRange): boolean =>
  a === b ||
  (a.value === b.value && a.name === b.name && a.file === b.file && a.level === b.level && a.form === b.form);

/** Gives the same set again for ranges that have only moved. `base` has further ranges, which many builds share. */
export function rangeSetOf(ranges: readonly SecretRange[], caches: Caches, base?: RangeSet): RangeSet {
  const make = (): RangeSet => {
    const hidden = ranges.filter(isHidden);
    return { names: [...(base?.names ?? []), ...flatMap(hidden, namesIn)], copies: new Copies(hidden, base?.copies) };
  };
  return caches.recent<[readonly SecretRange[], RangeSet]>(rangeSetOf, base ?? rangeSetOf).get(
    ([known]) =>
      known.length === ranges.length && known.every((range, index) => isAlike(range, ranges[index] as SecretRange)),
    () => [ranges, make()],
  )[1];
}
