/** The programs agree on `?`, `[a-z]` and `\`, and differ in these. */
export interface GlobDialect {
  /** `double`: only `**` does. */
  readonly starCrossesSlashes: boolean | 'double';
  /** Whether `{a,b}` lists alternatives. */
  readonly hasBraces?: boolean;
}

interface Token {
  readonly repeats: boolean;
  accepts(character: string): boolean;
}

const MOST_ALTERNATIVES = 256;
const TOKEN = /\*+|\\.|\[[!^]?(?:\\.|[^\]\\])+\]|./gsu;
const RANGE = /\\?(.)(?:-\\?(.))?/gsu;

function classTest(text: string): Token['accepts'] {
  const isNegated = /^\[[!^]/.test(text);
  const ranges = [...text.slice(isNegated ? 2 : 1, -1).matchAll(RANGE)];
  return (character) => ranges.some(([, low = '', high = low]) => low <= character && character <= high) !== isNegated;
}

/** Undefined for a pattern that Go refuses, which matches nothing. */
function tokensOf(pattern: string, { starCrossesSlashes }: GlobDialect): Token[] | undefined {
  const texts = pattern.match(TOKEN) ?? [];
  if (texts.some((text) => text === '[' || text === '\\')) return undefined;
  return texts.map((text): Token => {
    const repeats = text.startsWith('*');
    if (repeats || text === '?') {
      const crosses = starCrossesSlashes === 'double' ? text.length > 1 : starCrossesSlashes;
      return { repeats, accepts: (character) => crosses || character !== '/' };
    }
    const literal = text.replace(/^\\/, '');
    return { repeats, accepts: text.startsWith('[') ? classTest(text) : (character) => character === literal };
  });
}

/** Follows all ways through the pattern at once, so no pattern takes longer than its length times the text's. */
function matchedLengths(tokens: readonly Token[], text: string): number[] {
  const lengths: number[] = [];
  let states = new Set([0]);
  let length = 0;
  for (const character of [...text, '']) {
    for (const state of states) if (tokens[state]?.repeats) states.add(state + 1);
    if (states.has(tokens.length)) lengths.push(length);
    const next = new Set<number>();
    for (const state of states) {
      const token = tokens[state];
      if (token?.accepts(character)) next.add(token.repeats ? state : state + 1);
    }
    if (next.size === 0) break;
    states = next;
    length += character.length;
  }
  return lengths;
}

function alternativesOf(pattern: string): string[] {
  const done: string[] = [];
  const pending = [pattern];
  for (let each = pending.pop(); each !== undefined && done.length < MOST_ALTERNATIVES; each = pending.pop()) {
    const group = /(?<!\\)\{([^{}]*)\}/.exec(each);
    if (!group) done.push(each);
    const [before, after] = [each.slice(0, group?.index), each.slice((group?.index ?? 0) + (group?.[0].length ?? 0))];
    for (const choice of group?.[1]?.split(',') ?? []) pending.push(before + choice + after);
  }
  return done;
}

/** Tests whole paths against a pattern. */
export function globTest(pattern: string, dialect: GlobDialect): (path: string) => boolean {
  // A `**/` may also stand for no folder at all.
  const spelled = dialect.starCrossesSlashes === 'double' ? pattern.replaceAll('**/', '{,**/}') : pattern;
  const choices = (dialect.hasBraces ? alternativesOf(spelled) : [spelled]).map((each) => tokensOf(each, dialect));
  return (path) => choices.some((tokens) => tokens && matchedLengths(tokens, path).at(-1) === path.length);
}

/** The lengths of the beginnings of `text` that match, shortest first. */
export function matchingPrefixes(pattern: string, text: string): number[] {
  const tokens = tokensOf(pattern, { starCrossesSlashes: true });
  return tokens ? matchedLengths(tokens, text) : [];
}

/** The folder below which all matches lie. */
export const globFolder = (pattern: string): string => /^(?:[^*?[{\\]*(?=\/))?/.exec(pattern)?.[0] ?? '';

/** How the names of the YAML and JSON files that match may end. */
export function globEndings(pattern: string): string[] {
  const tail = pattern.slice(pattern.split('').findLastIndex((character) => '*?]}\\'.includes(character)) + 1);
  return /\.\w+$/.test(tail) ? [tail] : ['.yaml', '.yml', '.json'];
}
