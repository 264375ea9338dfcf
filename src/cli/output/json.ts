import { escaped, type Verbatim } from './terminal.ts';

type Replacer = (key: string, value: unknown) => unknown;

/** JSON leaves DEL, the C1 controls and the direction marks as they are, and a terminal would obey them. */
function stringify(value: unknown, indent: string, replacer?: Replacer, isOneLine = false): string {
  return JSON.stringify(value, replacer, isOneLine ? undefined : 2)
    .replace(/[^\n -~]+/g, escaped)
    .replaceAll('\n', `\n${indent}`);
}

export const json = (value: unknown): Verbatim => ({ verbatim: `${stringify(value, '')}\n` });

/**
 * An object as JSON, with its lists written item by item: a cluster's report is longer than a string can be.
 * With `isCompact`, each item is one line.
 */
export function* streamedJson(
  object: object,
  replacerFor: (field: string) => Replacer | undefined,
  isCompact = false,
): Generator<Verbatim> {
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  for (const [index, [field, value]] of fields.entries()) {
    yield { verbatim: `${index === 0 ? '{' : ','}\n  ${JSON.stringify(field)}: ` };
    if (!Array.isArray(value) || value.length === 0) {
      yield { verbatim: stringify(value, '  ', replacerFor(field), isCompact) };
      continue;
    }
    for (const [at, item] of value.entries()) {
      yield { verbatim: `${at === 0 ? '[' : ','}\n    ${stringify(item, '    ', replacerFor(field), isCompact)}` };
    }
    yield { verbatim: '\n  ]' };
  }
  yield { verbatim: '\n}\n' };
}
