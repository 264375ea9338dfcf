import { type Origin, originIn, type SourceText } from '../../model/origin.ts';

/** Thrown where `docker build` would fail. The message quotes no value. */
export class BuildError extends Error {
  readonly isLimit: boolean;

  constructor(message: string, isLimit = false) {
    super(message);
    this.isLimit = isLimit;
  }
}

/** One instruction, with its continuation lines joined. */
export interface Instruction {
  /** In upper case. */
  readonly keyword: string;
  readonly rest: string;
  /** Where a range of `rest` is written. */
  originOf(start: number, end: number): Origin;
}

export interface Word {
  /** With its quotes and escapes. */
  readonly text: string;
  readonly start: number;
}

interface Line {
  readonly text: string;
  readonly offset: number;
}

/** The character that a `# escape=` directive at the top chooses, or else the backslash. */
export function escapeCharacterOf(text: string): string {
  for (const line of text.split('\n', 4)) {
    const [, directive, value] = /^#\s*(syntax|escape|check)\s*=\s*(\S+)/i.exec(line.trimStart()) ?? [];
    if (!directive) break;
    if (directive.toLowerCase() === 'escape' && value === '`') return value;
  }
  return '\\';
}

/** Cuts at white space that is neither quoted nor escaped. */
export function splitWords(text: string, escaper: string): Word[] {
  const words: Word[] = [];
  let start = -1;
  let quote = '';
  for (let at = 0; at < text.length; at += 1) {
    const character = text.charAt(at);
    if (!quote && /\s/.test(character)) {
      if (start >= 0) words.push({ text: text.slice(start, at), start });
      start = -1;
      continue;
    }
    if (start < 0) start = at;
    if (character === escaper && quote !== "'") at += 1;
    else if (character === quote) quote = '';
    else if (!quote && (character === '"' || character === "'")) quote = character;
  }
  if (start >= 0) words.push({ text: text.slice(start), start });
  return words;
}

/** The line without its closing escape character, if it goes on in the next. */
function continued(line: string, escaper: string): string | undefined {
  const text = line.trimEnd();
  return text.endsWith(escaper) && text.at(-2) !== escaper ? text.slice(0, -1) : undefined;
}

function joinPieces(source: SourceText, pieces: readonly Line[]): Instruction {
  const joined = pieces.map(({ text }) => text).join('');
  const [head = '', keyword = ''] = /^\s*(\S*)\s*/.exec(joined) ?? [];
  let length = 0;
  const starts = pieces.map(({ text }) => {
    length += text.length;
    return length - text.length;
  });
  // Ranges are asked for from left to right, so the search goes on from the last answer.
  let index = 0;
  const offsetOf = (position: number): number => {
    if (position < (starts[index] ?? 0)) index = 0;
    while ((starts[index + 1] ?? Number.POSITIVE_INFINITY) <= position) index += 1;
    return (pieces[index]?.offset ?? 0) + position - (starts[index] ?? 0);
  };
  return {
    keyword: keyword.toUpperCase(),
    rest: joined.slice(head.length).trimEnd(),
    originOf: (start, end) => originIn(source, offsetOf(head.length + start), offsetOf(head.length + end - 1) + 1),
  };
}

function heredocsOf({ keyword, rest }: Instruction): { end: string; tabs: boolean }[] {
  if (!rest.includes('<<') || !/^(?:ONBUILD|RUN|COPY|ADD)$/.test(keyword) || rest.startsWith('[')) return [];
  const words = splitWords(rest, '\\');
  return words.flatMap(({ text }, index) => {
    const [match, dash, name] = /^\d*<<(-?)([^<]*)$/.exec(text) ?? [];
    const end = match && (name || words[index + 1]?.text)?.replace(/["'\\]/g, '');
    return end ? [{ end, tabs: dash === '-' }] : [];
  });
}

/** The instructions of a Dockerfile, without comments and the bodies of here-documents. */
export function readInstructions(source: SourceText, escaper: string): Instruction[] {
  const instructions: Instruction[] = [];
  let pieces: Line[] = [];
  let heredocs: ReturnType<typeof heredocsOf> = [];
  let next = 0;
  const finish = (): void => {
    const instruction = joinPieces(source, pieces);
    if (instruction.keyword) instructions.push(instruction);
    heredocs = heredocsOf(instruction).reverse();
    pieces = [];
  };
  for (const line of source.text.split('\n')) {
    const offset = next;
    next += line.length + 1;
    const heredoc = heredocs.at(-1);
    if (heredoc) {
      if ((heredoc.tabs ? line.replace(/^\t+/, '') : line) === heredoc.end) heredocs.pop();
    } else if (!/^\s*(?:#|$)/.test(line)) {
      const text = continued(line, escaper);
      pieces.push({ text: text ?? line, offset });
      if (text === undefined) finish();
    }
  }
  if (pieces.length > 0) finish();
  return instructions;
}
