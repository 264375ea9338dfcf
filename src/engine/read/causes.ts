import { originIn, type SourceText } from '../model/origin.ts';
import type { Problem } from './document.ts';

/** What a trip through a chat, a wiki or a word processor does to YAML. The parser names none of these. */
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [
    // biome-ignore lint/suspicious/noControlCharactersInRegex: the escape character is what it looks for
    /\u001b\[[\d;]*m|(?=[\^\u241b[])(?<=^ {0,80})(?:\^\[|\u241b)?\[[\d;]+m/m,
    'This is a terminal’s colour code. Print the manifest again without colour, or copy it from the screen.',
  ],
  [/^(?:```|~~~)/m, 'This is a Markdown fence, not YAML. Take the fences away.'],
  [
    /[\u00a0\u2000-\u200b\u202f\u3000](?<=^[ -]{0,80}(?:[-\w./]{1,80}:)?.)/m,
    'This is a no-break or other unusual space, which YAML takes for text. Replace it with an ordinary one.',
  ],
  [
    /(?<=: |- )(?:[“”„‘].*(?:: | #)|["'][^"'\n]*[“”‘’]$)/m,
    'This is a curly quote, which YAML does not take for a quote. Use straight ones.',
  ],
  [
    /(?=[–—•])(?<=^ {0,80})[–—•]+(?= |-*$)/m,
    'This is a typographic dash or a bullet. YAML needs - before an item, and --- between documents.',
  ],
  [/^\s?\/[/*]/m, 'Neither JSON nor YAML has // or /* comments.'],
  [/^(?:<{7}|={7}|>{7})(?: |$)/m, 'This is the marker of a merge conflict.'],
];

/** How many lines from its cause the parser may stumble. */
const REACH = 2;

/** The problem in plainer words and at its true place, where the text near it has a usual cause. */
export function withCause(problem: Problem, source: SourceText): Problem {
  const lineOf = (offset: number): number => originIn(source, offset, offset).line;
  for (const [pattern, text] of problem.kind === 'syntax' ? CAUSES : []) {
    const found = pattern.exec(source.text);
    if (!found || lineOf(found.index) > lineOf(problem.end) + REACH) continue;
    return { ...problem, text, source, start: found.index, end: found.index + found[0].length };
  }
  return problem;
}
