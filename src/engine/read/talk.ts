import { mayBePrompt } from './terminal-lines.ts';

export interface Line {
  readonly text: string;
  readonly number: number;
  /** Columns that were taken off its front. */
  readonly indent: number;
}

export const isBlank = ({ text }: Line): boolean => text.trim() === '';

/** How a line of a manifest may begin at the left edge. A slip in a field that every manifest has is no talk either. */
const YAML_START = /^(?:[\s#{}[\]%-]|\.\.\.|["']?[\w./-]+["']?\s*:(?:\s|$)|(?:apiVersion|kind|metadata|spec|data)\b)/;
/** `Question: why does it fail?` */
const LABELLED_SENTENCE = /^[A-Z][a-z]+: \S+ \S/;
const OBJECT_START = /^\s*(?:---|#|\{|(?:apiVersion|kind|metadata|data|spec|items|containers|env):)/;

const isForeign = ({ text }: Line): boolean => text !== '' && (!YAML_START.test(text) || LABELLED_SENTENCE.test(text));

/**
 * Cuts a text at sentences and unfamiliar prompts that stand before, between or after its objects. Anywhere else such a
 * line is more likely a slip, like a value that lost its indent, and stays an error. `first` is the first that is cut out.
 */
export function withoutTalk(lines: readonly Line[]): { blocks: Line[][]; first?: Line } {
  const blocks: Line[][] = [[]];
  let first: Line | undefined;
  let isAtStart = true;
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const line = lines[start] as Line;
    end = start + 1;
    if (isForeign(line)) {
      while (lines[end] && (isBlank(lines[end] as Line) || isForeign(lines[end] as Line))) end += 1;
      const isSetOff = lines[start - 1]?.text.trim() === '' && /\S \S|[.!?]$/.test(line.text);
      const isTalk = isAtStart || first !== undefined || isSetOff || mayBePrompt(line.text);
      if (isTalk && OBJECT_START.test(lines[end]?.text ?? '---')) {
        first ??= line;
        blocks.push([]);
        continue;
      }
    }
    isAtStart &&= isBlank(line);
    for (const each of lines.slice(start, end)) blocks.at(-1)?.push(each);
  }
  return { blocks, first };
}
