import { escaped, type Verbatim } from './terminal.ts';

type Replacer = (key: string, value: unknown) => unknown;

/** JSON leaves DEL, the C1 controls and the direction marks as they are, and a terminal would obey them. */
function stringify(value: unknown, indent: string, replacer?: Replacer, isOneLine = false): string {
  return JSON.stringify(value, replacer, isOneLine ? undefined : 2)
    .replace(/[^\n -~]+/g, escaped)
    .replaceAll('\n', `\n${indent}`);
}

export const json = (value: unknown): Verbatim => ({ verbatim: `${stringify(value, '')}\n` });

const isWithRows = (item: unknown): item is { env: readonly object[] } =>
  typeof item === 'object' &&
  item !== null &&
  'env' in item &&
  Array.isArray(item.env) &&
  item.env.length > 0 &&
  'ownEnv' in item;

/** Writes the items of one list. Containers share most rows of their `env`, so the text of each row is made once. */
function itemWriter(replacer: Replacer | undefined, isCompact: boolean): (item: unknown) => Generator<Verbatim> {
  const texts = new WeakMap<object, string>();
  const rowText = (row: object): string => {
    const text = texts.get(row) ?? `\n        ${stringify(row, '        ', replacer)}`;
    texts.set(row, text);
    return text;
  };
  const opening = '\n      "env": [';
  return function* (item) {
    if (isCompact || !isWithRows(item)) return yield { verbatim: stringify(item, '    ', replacer, isCompact) };
    const [before, after] = stringify({ ...item, env: [] }, '    ', replacer).split(opening);
    for (const [at, row] of item.env.entries()) yield { verbatim: (at === 0 ? before + opening : ',') + rowText(row) };
    yield { verbatim: `\n      ${after}` };
  };
}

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
    const write = itemWriter(replacerFor(field), isCompact);
    for (const [at, item] of value.entries()) {
      yield { verbatim: `${at === 0 ? '[' : ','}\n    ` };
      yield* write(item);
    }
    yield { verbatim: '\n  ]' };
  }
  yield { verbatim: '\n}\n' };
}
