import { TemplateError } from './error.ts';
import { quote } from './go/quote.ts';
import type { Session } from './session.ts';
import type { Template, TemplateSource } from './source.ts';
import { parseTemplate } from './syntax/parse.ts';
import { ParseError } from './syntax/parse-pipeline.ts';
import type { Parsed } from './syntax/tree.ts';
import { TextCache } from './text-cache.ts';

class ParsedTemplates extends TextCache<Parsed> {}

function parseFailure({ message, range, actionStart }: ParseError, source: TemplateSource): TemplateError {
  const line = source.lineAt(range.start);
  const firstLine = source.lineAt(actionStart ?? range.start);
  const where = `${message.endsWith(' action') ? '' : ' in action'} started at ${source.name}:${firstLine}`;
  const reason = firstLine === line ? message : message + where;
  const location = `${source.name}:${line}`;
  const at = source.spanOf(actionStart === undefined ? range : { start: actionStart, end: actionStart + 2 });
  return new TemplateError(`template: ${location}: ${reason}`, {
    kind: 'parse',
    reason,
    at,
    location,
    values: [],
    missing: [],
  });
}

/** The template that a text is, then those that it defines. A text is parsed once. */
export function loadTemplates(session: Session, source: TemplateSource): [Template, ...Template[]] {
  try {
    const { main, defined, functions } = session.caches.of(ParsedTemplates).get(source.text, parseTemplate);
    for (const [name, range] of functions) {
      if (!session.functions.has(name)) throw new ParseError(`function ${quote(name)} not defined`, range);
    }
    return [
      { name: source.name, body: main, source },
      ...Array.from(defined, ([name, body]) => ({ name, body, source })),
    ];
  } catch (error) {
    throw error instanceof ParseError ? parseFailure(error, source) : error;
  }
}
