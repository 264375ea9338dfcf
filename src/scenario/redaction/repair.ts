import { countLines } from '../../engine/read/documents.ts';
import { firstErrorIn } from './syntax.ts';

/** Each try parses the document again, so a long one gets few or none. */
const MOST_TRIES = 60;
const MOST_PARSED = 1_000_000;

const indentOf = (line = ''): number => line.length - line.trimStart().length;

const isUnbalanced = (line: string): boolean =>
  /[[{"']\s*$/.test(line) ? !/(["']).*\1/.test(line) : line.split('"').length % 2 === 0;

/** A last line that closes the brackets that are open at the end of a text. */
function closingLine(text: string): string {
  const open: string[] = [];
  for (const [token] of text.matchAll(/"(?:[^"\\]|\\.){0,4096}"|[[\]{}]/gs)) {
    if (token === '[' || token === '{') open.push(token === '[' ? ']' : '}');
    else if (token.length === 1) open.pop();
  }
  return open.reverse().join('');
}

function* attempts(lines: readonly string[], errorLine: number): Generator<readonly string[]> {
  const near = [0, 1, -1, -2].map((step) => errorLine + step).filter((at) => lines[at]?.trim());
  if (lines.some((line) => /^\s*\{\{/.test(line))) yield lines.map((line) => (/^\s*\{\{/.test(line) ? '' : line));
  // A line that was just begun holds nothing yet, and its error may show far away.
  for (const [at, line] of lines.entries()) if (/^\s*\w+(?:: ["'])?$/.test(line)) yield lines.with(at, '');
  const askew = lines.findIndex((line) => /^(?: *\t|(?: {2})* \S)/.test(line));
  if (askew >= 0) near.unshift(askew);
  for (const at of new Set(near)) {
    const line = lines[at] ?? '';
    const own = indentOf(line.replaceAll('\t', '  '));
    const indents = new Set([own - (own % 2), 0, indentOf(lines[at - 1]), indentOf(lines[at + 1])]);
    for (const indent of indents) yield lines.with(at, ' '.repeat(indent) + line.trimStart());
  }
  if (lines.slice(errorLine + 1).every((line) => line.trim() === '')) {
    for (const quote of ['', '"', "'"])
      yield [...lines, ' '.repeat(200) + quote + closingLine(lines.join('\n') + quote)];
  }
  const unbalanced = lines.flatMap((line, at) => (isUnbalanced(line) ? [at] : []));
  const stray = unbalanced.sort((a, b) => Math.abs(a - errorLine) - Math.abs(b - errorLine));
  for (const at of new Set([...stray.slice(0, 20), ...near])) yield lines.with(at, '');
}

/**
 * Redacts a half-typed document as the sound one that it nearly is: with one line indented anew or set aside, or its
 * end closed. Those lines are then put back. What no repair makes readable stays as it is.
 */
export function redactRepaired(text: string, redactSound: (sound: string) => string): string {
  if (!/(?:kind|name|op|Generator)["']?:/.test(text)) return text;
  const errorAt = firstErrorIn(text);
  const lines = text.split('\n');
  // A line of JSON is often whole in itself.
  const byItself = (line: string): string => (/^\s*\{.*\}\s*$/.test(line) ? redactSound(line) : line);
  let tries = Math.min(MOST_TRIES, MOST_PARSED / text.length);
  for (const repaired of errorAt === undefined ? [] : attempts(lines, countLines(text.slice(0, errorAt)))) {
    if (--tries < 0) break;
    if (firstErrorIn(repaired.join('\n')) !== undefined) continue;
    const redacted = redactSound(repaired.join('\n')).split('\n');
    const restore = (line: string, at: number): string => {
      const now = redacted[at] ?? '';
      if (line === repaired[at]) return now;
      return repaired[at] === '' ? byItself(line) : line.slice(0, indentOf(line)) + now.trimStart();
    };
    return lines.map(restore).join('\n');
  }
  return lines.map(byItself).join('\n');
}
