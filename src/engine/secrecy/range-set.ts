import { type Caches, derived } from '../model/caches.ts';
import { isHidden, type SecretRange } from '../model/secrecy.ts';
import { Copies, copyForms } from './copies.ts';
import { isData } from './look-alikes.ts';

/** What follows from some secrets for every value, wherever that is written. */
export interface RangeSet {
  /** The hidden texts that stand where a name belongs. */
  readonly names: readonly string[];
  readonly copies: Copies;
}

const formsOf = derived((range: SecretRange): readonly string[] => (isHidden(range) ? copyForms(range) : []));

/** What a program may take for a name: a stray line, a flow map that lost a colon, or a key that ran over two lines. */
function namesIn({ form, value, name = '' }: SecretRange): string[] {
  if (form === 'name') return [value];
  if (isData(name) && value.startsWith('{'))
    return value.split(/\s*[{},]\s*/).filter((entry) => /^\S+[\s:=;]\S/.test(entry));
  return form === undefined && /^[\w.-]+=/.test(name) ? [name.slice(name.indexOf('=') + 1)] : [];
}

/** Gives the same set again for ranges that have only moved. `base` has further ranges, which many builds share. */
export function rangeSetOf(ranges: readonly SecretRange[], caches: Caches, base?: RangeSet): RangeSet {
  const signature = ranges.map(({ file, level, form, name, value }) => file + level + form + name + value).join('\n');
  const make = (): RangeSet => ({
    names: [...(base?.names ?? []), ...ranges.filter(isHidden).flatMap(namesIn)],
    copies: new Copies(ranges.flatMap(formsOf), base?.copies),
  });
  return caches.recent<[string, RangeSet]>(rangeSetOf, base ?? rangeSetOf).get(
    ([known]) => known === signature,
    () => [signature, make()],
  )[1];
}
