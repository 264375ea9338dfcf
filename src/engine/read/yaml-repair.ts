import { type Document, isCollection, isScalar, parseDocument, visit, type YAMLError } from 'yaml';

type Parsed = Document.Parsed;

/** `length` characters that a repair put in at `offset`. */
interface Insertion {
  readonly offset: number;
  readonly length: number;
}

/** Each repair parses the document again, so this bounds the characters that one document may cost. */
const REPAIR_BUDGET = 2 * 1024 * 1024;
const WIDEST_INDENT = 80;

const OPTIONS = { schema: 'failsafe', resolveKnownTags: false, uniqueKeys: false, prettyErrors: false };

export const parse = (text: string): Parsed => parseDocument(text, OPTIONS);

/** Go's parser needs no space before a comment, and stops at the end of the first document. */
export const faultOf = ({ errors }: Parsed): YAMLError | undefined =>
  errors.find(({ code, message }) => code !== 'MULTIPLE_DOCS' && !message.startsWith('Comments must be separated'));

const CLOSERS: Readonly<Record<string, string>> = { '[': ']', '{': '}', '"': '"', "'": "'" };
const FLOW_TOKEN = /(?<![^\s,:[{])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|(?<=\s)#[^\n]*|[[\]{}]/gs;

/** Where the quoted text or flow collection that opens at `start` closes, whatever the indentation. */
function endOfFlow(text: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(FLOW_TOKEN)) {
    if (token === '[' || token === '{') depth += 1;
    if (token === ']' || token === '}') depth -= 1;
    if (depth === 0) return start + index + token.length;
  }
  return undefined;
}

/** The first quoted text or flow collection that the parser cut off at a line with too little indentation. */
function firstUnclosed(document: Parsed, text: string): number | undefined {
  let found: number | undefined;
  visit(document, (_key, node) => {
    const isFlow = (isCollection(node) && node.flow) || (isScalar(node) && node.type?.startsWith('QUOTE'));
    const [start, end] = (isFlow && node.range) || [];
    if (start === undefined || end === undefined) return undefined;
    if (endOfFlow(text.slice(0, end), start) !== undefined || !CLOSERS[text[start] ?? '']) return visit.SKIP;
    found = start;
    return visit.BREAK;
  });
  return found;
}

/** Go's parser minds no indentation inside quotes and brackets. More spaces there change no value. */
function indentFlow(document: Parsed, text: string): [string, Insertion[]] | undefined {
  const start = firstUnclosed(document, text);
  const end = start === undefined ? undefined : endOfFlow(text, start);
  if (start === undefined || end === undefined) return undefined;
  const lineStart = text.lastIndexOf('\n', start - 1) + 1;
  const padding = ' '.repeat(Math.min(start - lineStart + 1, WIDEST_INDENT));
  if ((end - start) * padding.length > REPAIR_BUDGET * 8) return undefined;
  const insertions: Insertion[] = [];
  const inside = text.slice(start, end).replace(/\n/g, (lineBreak, at: number) => {
    insertions.push({ offset: start + at + 1 + insertions.length * padding.length, length: padding.length });
    return lineBreak + padding;
  });
  return insertions.length > 0 ? [text.slice(0, start) + inside + text.slice(end), insertions] : undefined;
}

/** Go's parser knows the escape `\'`, and a lone `-` in brackets as text. */
function respell({ code, pos: [start] }: YAMLError, text: string): [string, Insertion[]] | undefined {
  const replaced = (length: number, spelling: string): [string, Insertion[]] => [
    text.slice(0, start) + spelling + text.slice(start + length),
    [{ offset: start + length, length: spelling.length - length }],
  ];
  if (code === 'BAD_DQ_ESCAPE' && text.startsWith("\\'", start)) return replaced(2, '\\x27');
  return code === 'BLOCK_IN_FLOW' && /^-[,\]}]/.test(text.slice(start, start + 2)) ? replaced(1, '"-"') : undefined;
}

function takeBack(document: Parsed, rounds: readonly (readonly Insertion[])[]): void {
  const original = (position: number): number =>
    rounds.reduceRight(
      (at, insertions) =>
        at - insertions.reduce((sum, { offset, length }) => sum + Math.max(0, Math.min(length, at - offset)), 0),
      position,
    );
  visit(document, {
    Node(_key, node) {
      if (node.range) node.range = [original(node.range[0]), original(node.range[1]), original(node.range[2])];
    },
  });
}

/** Reads what Go's parser allows and YAML 1.2 does not, by mending a copy of the text. */
export function parseRepaired(broken: Parsed, written: string): Parsed | undefined {
  const rounds: Insertion[][] = [];
  let [document, text] = [broken, written];
  let spent = 0;
  for (let fault = faultOf(document); fault; fault = faultOf(document)) {
    const repair = respell(fault, text) ?? indentFlow(document, text);
    spent += repair?.[0].length ?? 0;
    if (!repair || spent > REPAIR_BUDGET) return undefined;
    text = repair[0];
    rounds.push(repair[1]);
    document = parse(text);
  }
  takeBack(document, rounds);
  return document;
}
