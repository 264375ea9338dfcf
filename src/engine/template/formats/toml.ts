import { parse, TomlDate, TomlError, type TomlValue } from 'smol-toml';
import { bool, type Datum, dict, float, int, isNilCollection, list, str } from '../datum.ts';
import { CallError } from '../error.ts';
import { sortedEntries } from '../go/bytes.ts';
import { formatFloat } from '../go/numbers.ts';
import { hex } from '../go/quote.ts';
import { timeDatum } from '../go/time.ts';

/** The library wrote a million as 1000000.0 before its release 1.6, and as 1e+06 since. */
export type FloatForm = 'f' | 'g';

const quoted = (text: string): string => JSON.stringify(text).replaceAll('\x7f', `\\u${hex(0x7f, 4)}`);
const keyText = (key: string): string => (/^[\w-]+$/.test(key) ? key : quoted(key));
const isNil = (datum: Datum): boolean => datum.kind === 'nil' || isNilCollection(datum);

function entriesOf(datum: Datum): [string, Datum][] | undefined {
  const entries =
    datum.kind === 'map' ? sortedEntries(datum.value) : datum.kind === 'struct' ? [...datum.value.fields] : undefined;
  return entries?.filter(([, child]) => !isNil(child));
}

const isTable = (datum: Datum): boolean => datum.kind === 'map' || datum.kind === 'struct';
const isTables = (datum: Datum): boolean =>
  datum.kind === 'list' && datum.value.length > 0 && datum.value.every(isTable);

/** Plain values come first, as they must. */
function ordered(entries: readonly [string, Datum][]): [string, Datum][] {
  const isNested = ([, child]: [string, Datum]): boolean => isTable(child) || isTables(child);
  return [...entries.filter((entry) => !isNested(entry)), ...entries.filter(isNested)];
}

function inline(datum: Datum, floatForm: FloatForm): string {
  const entries = entriesOf(datum);
  if (entries)
    return `{${ordered(entries)
      .map(([key, child]) => `${keyText(key)} = ${inline(child, floatForm)}`)
      .join(', ')}}`;
  if (datum.kind === 'nil') throw new CallError('toml: cannot encode array with nil element');
  if (datum.kind === 'list') return `[${datum.value.map((item) => inline(item, floatForm)).join(', ')}]`;
  if (datum.kind !== 'float') return datum.kind === 'string' ? quoted(datum.value) : String(datum.value);
  const text = formatFloat(datum.value, floatForm).toLowerCase().replace(/^\+/, '');
  return /[.en]/.test(text) ? text : `${text}.0`;
}

/** As BurntSushi/toml prints a value. */
export function printToml(root: Datum, floatForm: FloatForm): string {
  if (isTables(root)) throw new CallError('toml: top-level values must be Go maps or structs');
  if (root.kind === 'nil') throw new CallError('reflect: call of reflect.Value.Type on zero Value');
  let text = '';
  const table = (datum: Datum, path: readonly string[]): void => {
    for (const [key, child] of ordered(entriesOf(datum) ?? [])) {
      const indent = '  '.repeat(path.length);
      const inner = [...path, keyText(key)];
      if (isTable(child)) {
        text += `${text && path.length === 0 ? '\n' : ''}${indent}[${inner.join('.')}]\n`;
        table(child, inner);
      } else if (child.kind === 'list' && isTables(child)) {
        for (const item of child.value) {
          text += `${text && '\n'}${indent}[[${inner.join('.')}]]\n`;
          table(item, inner);
        }
      } else text += `${indent}${keyText(key)} = ${inline(child, floatForm)}\n`;
    }
  };
  if (!isTable(root)) return inline(root, floatForm);
  table(root, []);
  return text;
}

function datumOf(value: TomlValue): Datum {
  if (value instanceof TomlDate)
    return timeDatum({ nanoseconds: BigInt(value.getTime()) * 1_000_000n, offset: 0, zone: 'UTC' });
  if (Array.isArray(value)) return list(value.map(datumOf));
  if (typeof value === 'object') return dict(Object.entries(value).map(([key, child]) => [key, datumOf(child)]));
  if (typeof value === 'bigint') return int(value, 'int64');
  return typeof value === 'number' ? float(value) : typeof value === 'string' ? str(value) : bool(value);
}

export function readToml(text: string): Datum {
  try {
    return datumOf(parse(text, { integersAsBigInt: true }));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new CallError(`toml: line ${error.line}: ${error.message.split('\n')[0]}`);
  }
}
