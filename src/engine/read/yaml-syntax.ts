import { type ParsedNode, parseDocument, type YAMLError } from 'yaml';
import { LIMITS } from '../limits.ts';
import type { Source } from '../model/origin.ts';
import type { Problem } from './document.ts';

export interface Syntax {
  readonly source: Source;
  readonly contents: ParsedNode | null;
  readonly problem?: Problem;
}

export function parseSyntax(source: Source): Syntax {
  const { contents, errors } = parseDocument(source.text, {
    schema: 'failsafe',
    uniqueKeys: false,
    prettyErrors: false,
  });
  const error: YAMLError | undefined = errors[0];
  if (!error) return { source, contents };
  const [start, end] = error.pos;
  if (error.code === 'RESOURCE_EXHAUSTION') {
    const text = `It nests deeper than the limit of ${LIMITS.nesting} levels.`;
    return { source, contents: null, problem: { kind: 'limit', text, source, start, end } };
  }
  return { source, contents, problem: { kind: 'syntax', text: `${error.message}.`, source, start, end } };
}
