import type { Document, ParsedNode } from 'yaml';
import { LIMITS } from '../limits.ts';
import type { SourceText, Span } from '../model/origin.ts';
import type { Problem } from './document.ts';
import { faultOf, parse, parseRepaired } from './yaml-repair.ts';

export interface Syntax {
  readonly contents: ParsedNode | null;
  readonly problem?: Problem;
  /** A second document that no `---` line begins, and that Go's parser never reaches. */
  readonly unread?: Span;
}

/** The parser's messages for the commonest slips, which speak of the YAML grammar, and what the writer needs to hear. */
const PLAIN_WORDS = new Map([
  ['Implicit map keys need to be followed by map values', 'This line has no colon'],
  ['Implicit keys need to be on a single line', 'This line, or the one above it, lacks a colon or is indented wrongly'],
  [
    'Nested mappings are not allowed in compact mappings',
    'A value with ": " in it needs quotes, or else the next line is indented too far',
  ],
]);

const FIRST_LOOK = 32 * 1024;
const HOPELESS_ERRORS = 2000;

const isTooDeep = ({ errors }: Document.Parsed): boolean => errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION');

/** The parser takes in a whole text before it complains, so the front of a long one is tried first. */
function parseUnlessHopeless(text: string): Document.Parsed {
  for (let length = FIRST_LOOK; 4 * length < text.length; length *= 4) {
    const front = parse(text.slice(0, length));
    if (isTooDeep(front) || front.errors.length > HOPELESS_ERRORS) return front;
  }
  return parse(text);
}

const refused = (source: SourceText, offset: number, text: string): Syntax => ({
  contents: null,
  problem: { kind: 'limit', text, source, start: offset, end: offset },
});

/** The syntax tree of one document. With a problem, it holds as much as could be read. */
export function parseSyntax(source: SourceText): Syntax {
  const text = source.text.replaceAll('\r', '\n');
  if (text.length > LIMITS.unusualDocument) {
    const most = LIMITS.unusualDocument / 1024 / 1024;
    return refused(
      source,
      0,
      `It has a fault or uncommon YAML, such as an anchor, and is past the limit of ${most} MiB for that.`,
    );
  }
  const document = parseUnlessHopeless(text);
  const fault = faultOf(document);
  if (!fault) {
    const [start, end] = document.errors.find(({ code }) => code === 'MULTIPLE_DOCS')?.pos ?? [];
    return {
      contents: document.contents,
      unread: start === undefined ? undefined : { source, start, end: end ?? start },
    };
  }
  const [start, end] = fault.pos;
  if (isTooDeep(document)) return refused(source, start, `It nests deeper than the limit of ${LIMITS.nesting} levels.`);
  const repaired = parseRepaired(document, text);
  if (repaired) return { contents: repaired.contents };
  // The parser quotes the text that it stumbles on, which may be part of a secret.
  const sentence = `${PLAIN_WORDS.get(fault.message) ?? fault.message.replace(/: [\s\S]*|(?<=escape sequence|resolve tag|indicator character) [\s\S]*/, '')}.`;
  return { contents: document.contents, problem: { kind: 'syntax', text: sentence, source, start, end } };
}
