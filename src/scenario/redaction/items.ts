import { isHidden, type SecrecyLevel, type SecretRange } from '../../engine/model/secrecy.ts';

/** One value that a link hides or that it might, with all the places where it is written. */
export interface SecretItem {
  /** Its first place, as `file:line:column`. */
  readonly id: string;
  readonly file: string;
  readonly line: number;
  readonly places: number;
  /** `plain` is for a value that only strict mode hides. */
  readonly level: SecrecyLevel | 'plain';
  readonly reason: string;
  readonly name?: string;
  readonly hidden: boolean;
  readonly isHiddenByDefault: boolean;
  /** The start of a value that is left in. One that is hidden has none. */
  readonly excerpt?: string;
  /** True where it cannot be hidden: it is written in a chart's template. */
  readonly isFixed?: boolean;
}

export interface ItemChoices {
  /** Items to hide though they are only doubtful, and items to leave in. Each is an `id`, a `file:line` or a name. */
  readonly hide?: readonly string[];
  readonly keep?: readonly string[];
}

export interface Group {
  readonly item: SecretItem;
  readonly ranges: readonly SecretRange[];
}

/** The reason of a range that only strict mode hides. */
export const STRICT = 'a value, in strict mode';

const STRENGTH = { certain: 0, guessed: 1, doubtful: 3 } as const;
const strengthOf = ({ level, reason }: SecretRange): number => (reason === STRICT ? 2 : STRENGTH[level]);

const EXCERPT = 48;

export const excerptOf = ({ value }: SecretRange): string =>
  value.length > EXCERPT ? `${value.slice(0, EXCERPT)}…` : value;

const namesOf = ({ file, line, column, partOf, name = partOf }: SecretRange): string[] => [
  `${file}:${line}:${column}`,
  `${file}:${line}`,
  ...(name === undefined ? [] : [name]),
];

export const isChosen = (ranges: readonly SecretRange[], chosen: ReadonlySet<string>): boolean =>
  chosen.size > 0 && ranges.flatMap(namesOf).some((each) => chosen.has(each));

/** Gathers the ranges that hold one text, and decides for each text whether it is hidden. */
export function groupRanges(ranges: readonly SecretRange[], { hide = [], keep = [] }: ItemChoices): Group[] {
  const byValue = new Map<string, SecretRange[]>();
  for (const range of ranges) {
    // The lines of a private key are one secret to the person who shares it.
    const key =
      range.reason === 'a private key' ? `key in ${range.file}` : `${range.form === 'template'} ${range.value.trim()}`;
    if (!byValue.get(key)?.push(range)) byValue.set(key, [range]);
  }
  const [toHide, toKeep] = [new Set(hide), new Set(keep)];
  return Array.from(byValue.values(), (group): Group => {
    const first = group.reduce((best, range) => (strengthOf(range) < strengthOf(best) ? range : best));
    const { file, line, column, level, reason, partOf, name = partOf, form } = first;
    const isFixed = form === 'template';
    const hidden = !isFixed && (isChosen(group, toHide) || (isHidden(first) && !isChosen(group, toKeep)));
    const item: SecretItem = {
      id: `${file}:${line}:${column}`,
      file,
      line,
      places: new Set(group.map((range) => `${range.file}:${range.line}`)).size,
      level: reason === STRICT ? 'plain' : level,
      reason,
      // A key that ran into the line above it has that line's value in it.
      ...(name !== undefined && !/[=\s]/.test(name) && { name }),
      hidden,
      isHiddenByDefault: isHidden(first),
      ...(!hidden && { excerpt: excerptOf(first) }),
      ...(isFixed && { isFixed }),
    };
    return { item, ranges: group };
  });
}
