import { BuildError } from './instructions.ts';

/** A regular expression backtracks once for each star, so a match that could take more steps than this is not tried. */
const MOST_STEPS = 1e6;

/** A shell pattern as the pieces of a regular expression, one for each character that it stands for. */
function piecesOf(pattern: string, greedy: boolean): string[] {
  return (pattern.match(/\\.?|./gsu) ?? []).map((token) => {
    if (token === '*') return greedy ? '.*' : '.*?';
    if (token === '?') return '.';
    if (token.startsWith('\\') && !/^\\[*?\\}/]$/.test(token)) throw new BuildError('A pattern has an invalid escape.');
    return `\\u{${(token.startsWith('\\') ? token.slice(1) : token).codePointAt(0)?.toString(16)}}`;
  });
}

const isAffordable = (value: string, pieces: readonly string[]): boolean =>
  pieces.length * (value.length + 1) ** (pieces.filter((piece) => piece.startsWith('.*')).length + 1) <=
    MOST_STEPS * 10 && pieces.length < 1000;

const reversed = (text: string): string => Array.from(text).reverse().join('');

/** `${NAME#pattern}` and `${NAME%pattern}`; `pattern` begins with the second `#` or `%` of the greedy forms. */
export function trimmed(value: string, operator: '#' | '%', pattern: string): string | undefined {
  const greedy = pattern.startsWith(operator);
  const pieces = piecesOf(greedy ? pattern.slice(1) : pattern, greedy);
  if (!isAffordable(value, pieces)) return undefined;
  if (operator === '#') return value.replace(new RegExp(`^${pieces.join('')}`, 'u'), '');
  return reversed(reversed(value).replace(new RegExp(`^${pieces.reverse().join('')}`, 'u'), ''));
}

/** `${NAME/pattern/text}` and `${NAME//pattern/text}`. */
export function replaced(value: string, pattern: string, text: string, all: boolean): string | undefined {
  const pieces = piecesOf(pattern, true);
  if (!isAffordable(value, pieces) || value.length * text.length > MOST_STEPS) return undefined;
  let lastEnd = -1;
  return value.replace(new RegExp(pieces.join(''), all ? 'gu' : 'u'), (match: string, offset: number) => {
    // Go, unlike JavaScript, finds no empty match straight after another.
    const follows = match === '' && offset === lastEnd;
    lastEnd = offset + match.length;
    return follows ? '' : text;
  });
}
