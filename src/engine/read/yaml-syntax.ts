import type { ParsedNode } from 'yaml';
import { LIMITS } from '../limits.ts';
import type { Source, Span } from '../model/origin.ts';
import type { Problem } from './document.ts';
import { faultOf, parse, parseRepaired } from './yaml-repair.ts';

export interface Syntax {
  readonly contents: ParsedNode | null;
  readonly problem?: Problem;
  /** A second document that no `---` line begins, and that Go's parser never reaches. */
  readonly unread?: Span;
}

/** The syntax tree of one document. With a problem, it holds as much as could be read. */
export function parseSyntax(source: Source): Syntax {
  const text = source.text.replaceAll('\r', '\n');
  const document = parse(text);
  const fault = faultOf(document);
  if (!fault) {
    const [start, end] = document.errors.find(({ code }) => code === 'MULTIPLE_DOCS')?.pos ?? [];
    return {
      contents: document.contents,
      unread: start === undefined ? undefined : { source, start, end: end ?? start },
    };
  }
  const [start, end] = fault.pos;
  if (document.errors.some(({ code }) => code === 'RESOURCE_EXHAUSTION')) {
    const sentence = `It nests deeper than the limit of ${LIMITS.nesting} levels.`;
    return { contents: null, problem: { kind: 'limit', text: sentence, source, start, end } };
  }
  const repaired = parseRepaired(document, text);
  if (repaired) return { contents: repaired.contents };
  // The parser quotes the text that it stumbles on, which may be part of a secret.
  const sentence = `${fault.message.replace(/: [\s\S]*|(?<=escape sequence|resolve tag|indicator character) [\s\S]*/, '')}.`;
  return { contents: document.contents, problem: { kind: 'syntax', text: sentence, source, start, end } };
}
