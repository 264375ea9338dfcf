import { type Datum, dict, list, nil, nilDict, nilList, type Str, str, textDatum, traced } from '../datum.ts';
import { derived } from '../derive.ts';
import { trimText } from '../edit-text.ts';
import { CallError } from '../error.ts';
import { type JsonStyle, printJson } from '../formats/print-json.ts';
import { readJsonData, readYamlData } from '../formats/read-data.ts';
import { type FloatForm, printToml, readToml } from '../formats/toml.ts';
import { computing, type Functions, type TemplateFunction, tracing } from '../function.ts';
import { printYaml } from '../print-yaml.ts';

/** The function as Helm has most of these: it gives `fallback` where the `must` form fails. */
function lenient(strict: TemplateFunction, fallback: (message: Str) => Datum): TemplateFunction {
  return {
    ...strict,
    call(...args) {
      try {
        return strict.call.apply(this, args);
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        return derived(fallback(str(error.message)), args);
      }
    },
  };
}

const noText = (): Datum => str('');
const errorMap = (message: Str): Datum => dict([['Error', message]]);
const errorList = (message: Str): Datum => list([message]);

const toJson = (style?: JsonStyle): TemplateFunction =>
  tracing('any', function (value: Datum) {
    this.session.readAll(value);
    return textDatum(printJson(value, style));
  });

const toYaml = (isPretty: boolean): TemplateFunction =>
  tracing('any', function (value: Datum) {
    this.session.readAll(value);
    const text = printYaml(value, isPretty);
    this.session.spend(text.pieces.length);
    return textDatum(trimText(text, 0, text.text.length - 1));
  });

const JSON_KINDS = { map: 'object', list: 'array', float: 'number' } as Readonly<Record<string, string>>;

/** Reads text into a map or a list, as Go does into a variable of that type. */
function reader(format: 'yaml' | 'json', kind?: 'map' | 'list'): TemplateFunction {
  return tracing('string', function (text: Str) {
    const value = format === 'yaml' ? readYamlData(text, this.session) : readJsonData(text, this.session);
    if (!kind || value.kind === kind) return value;
    const empty = kind === 'map' ? dict() : list([]);
    if (value.kind === 'nil') return traced(format === 'yaml' ? empty : kind === 'map' ? nilDict() : nilList(), value);
    const prefix = format === 'yaml' ? 'error unmarshaling JSON: while decoding JSON: ' : '';
    const found = JSON_KINDS[value.kind] ?? value.kind;
    throw new CallError(`${prefix}json: cannot unmarshal ${found} into Go value of type ${empty.type}`);
  });
}

export const jsonFunctions: Functions = {
  toJson: lenient(toJson(), noText),
  mustToJson: toJson(),
  toPrettyJson: lenient(toJson({ isIndented: true }), noText),
  mustToPrettyJson: toJson({ isIndented: true }),
  toRawJson: toJson({ isRaw: true }),
  mustToRawJson: toJson({ isRaw: true }),
  fromJson: lenient(reader('json'), () => nil()),
  mustFromJson: reader('json'),
};

export function tomlPrinters(floatForm: FloatForm): Functions {
  const mustToToml = computing('any', function (value: Datum) {
    const text = printToml(value, floatForm);
    this.session.spend(text.length);
    return text;
  });
  return { toToml: lenient(mustToToml, (message) => message), mustToToml };
}

/** Helm's own, which take the place of Sprig's `fromJson`. */
export const formatFunctions = {
  toYaml: lenient(toYaml(false), noText),
  mustToYaml: toYaml(false),
  toYamlPretty: toYaml(true),
  fromYaml: lenient(reader('yaml', 'map'), errorMap),
  fromYamlArray: lenient(reader('yaml', 'list'), errorList),
  fromJson: lenient(reader('json', 'map'), errorMap),
  fromJsonArray: lenient(reader('json', 'list'), errorList),
  fromToml: lenient(
    computing('string', (text: Str) => readToml(text.value)),
    errorMap,
  ),
} satisfies Functions;
