import { type OutputUnit, type Schema, type SchemaDraft, Validator } from '@cfworker/json-schema';
import { RE2JS } from 're2js';
import { nearMiss } from '../../../api-server/decode.ts';
import { renameKey } from '../../../fixes/edits.ts';
import { derived } from '../../../model/caches.ts';
import { defineRule, type Finding } from '../../../model/finding.ts';
import { entriesAt, type Json, type MapNode, type Node, toJson } from '../../../model/node.ts';
import { headOriginOf, originIn, type SourceText } from '../../../model/origin.ts';
import { HelmFailure } from '../failure.ts';
import { childAt, pathText, type Step, walk } from '../values/paths.ts';
import { type Installed, placedCharts } from './dependencies.ts';
import { invalidChart } from './metadata.ts';

const againstSchema = defineRule(
  'helm-schema',
  'error',
  'A value does not meet the chart’s `values.schema.json`.',
  'Give the key a value that the chart’s schema allows.',
);
const notChecked = defineRule(
  'helm-schema-not-checked',
  'info',
  'A part of `values.schema.json` is not checked, such as a `$ref` to an address.',
  'Run `helm lint` with your values to check that part.',
);

const MOST_ERRORS = 20;
/** Under these, the keys are the names of values and no keywords. */
const NAMING = new Set(['properties', 'patternProperties', 'definitions', '$defs']);
const DATA = new Set(['default', 'const', 'enum', 'examples']);
/** A repeat of a repeat, on which JavaScript's matcher may take very long. */
const NESTED_REPEAT = /[*+}|][^(]*\)[*+{]|(?:[*+].*){6}/;

interface Prepared {
  readonly schema: Schema | boolean;
  readonly draft: SchemaDraft;
  readonly remote: readonly string[];
  /** Patterns that are left to Go's kind of matcher, each with the list that takes the strings which match it. */
  readonly patterns: readonly { readonly pattern: RE2JS; readonly matching: string[] }[];
}

function isPlainPattern(pattern: string): boolean {
  try {
    return new RegExp(pattern, 'u') && !NESTED_REPEAT.test(pattern);
  } catch {
    return false;
  }
}

/** Takes out what cannot be checked here. Formats go too, as Helm's releases do not agree on them. */
const prepare = derived((source: SourceText): Prepared => {
  const remote: string[] = [];
  const patterns: Prepared['patterns'][number][] = [];
  const clean = (json: Json, isNaming: boolean): Json => {
    if (Array.isArray(json)) return json.map((each) => clean(each, false));
    if (typeof json !== 'object' || json === null) return json;
    const entries = Object.entries(json).flatMap(([key, child]): [string, Json][] => {
      if (isNaming || typeof child !== 'string')
        return [[key, !isNaming && DATA.has(key) ? child : clean(child, !isNaming && NAMING.has(key))]];
      if (key === '$ref' && !child.startsWith('#')) remote.push(child);
      else if (key === 'pattern' && !isPlainPattern(child)) {
        const matching: string[] = [];
        patterns.push({ pattern: RE2JS.compile(child), matching });
        return [['not', { type: 'string', not: { enum: matching } }]];
      } else if (!['format', '$id', 'id'].includes(key)) return [[key, child]];
      return [];
    });
    return Object.fromEntries(entries);
  };
  const schema = clean(JSON.parse(source.text), false) as Schema;
  const draft = /draft-0[34]/.test(schema.$schema ?? '') ? '4' : /draft-0/.test(schema.$schema ?? '') ? '7' : '2020-12';
  return { schema, draft, remote, patterns };
});

const validatorOf = derived(({ schema, draft }: Prepared) => new Validator(schema, draft, false));

function errorsOf(prepared: Prepared, values: Node): OutputUnit[] {
  if (prepared.patterns.length > 0) {
    const texts = new Set<string>();
    walk(values, (node, path) => {
      texts.add(String(path.at(-1) ?? ''));
      if (node.type === 'scalar' && typeof node.value === 'string') texts.add(node.value);
    });
    for (const { pattern, matching } of prepared.patterns) {
      matching.length = 0;
      for (const text of texts) if (pattern.matcher(text).find()) matching.push(text);
    }
  }
  const { errors } = validatorOf(prepared).validate(toJson(values));
  const choices = errors.filter(({ keyword }) => keyword === 'anyOf' || keyword === 'oneOf');
  const own = errors.filter(
    ({ keyword, keywordLocation }) =>
      !/^(?:\w*[pP]roperties|\w*[iI]tems|\$ref|allOf|if)$/.test(keyword.replace(/^(?:min|max|unique).*/, '')) &&
      !choices.some((choice) => keywordLocation.startsWith(`${choice.keywordLocation}/`)),
  );
  // The library also calls a key unknown whose value has failed.
  const hasCause = ({ instanceLocation: place }: OutputUnit): boolean =>
    own.some(({ keyword, instanceLocation }) => keyword !== 'false' && `${instanceLocation}/`.startsWith(`${place}/`));
  return own.filter(
    (error) =>
      error.keyword !== 'false' ||
      !(
        hasCause(error) || own.some(({ instanceLocation }) => instanceLocation.startsWith(`${error.instanceLocation}/`))
      ),
  );
}

/** Those of the library's sentences that name no value are kept. */
function complaintOf({ keyword, error }: OutputUnit): string {
  if (keyword === 'false') return 'The schema allows no such key.';
  if (keyword === 'not' || keyword === 'pattern') return 'Its form is not one that the schema allows.';
  if (['type', 'required', 'enum', 'const'].includes(keyword))
    return error.replace('Instance', 'Its').replace(/^Its (?=does)/, 'It ');
  return `It does not meet the schema’s ${keyword}.`;
}

function pathOf(error: OutputUnit, values: Node): Step[] {
  const path: Step[] = [];
  for (const step of error.instanceLocation.split('/').slice(1)) {
    const key = decodeURI(step).replaceAll('~1', '/').replaceAll('~0', '~');
    path.push(childAt(values, path)?.type === 'list' ? Number(key) : key);
  }
  return path;
}

/** A value of which a part is unknown, such as an encrypted one, may well meet the schema. */
function isAboutUnknown(error: OutputUnit, values: Node): boolean {
  const node = childAt(values, pathOf(error, values));
  return node?.type === 'scalar' && node.parts !== undefined && error.keyword !== 'false';
}

function findingOf(error: OutputUnit, values: Node, prefix: readonly string[], source: SourceText): Finding {
  const path = pathOf(error, values);
  const subject = pathText([...prefix, ...path]) || 'The top of the values';
  const [node, key] = [childAt(values, path), String(path.at(-1))];
  const others = [...entriesAt(childAt(values, path.slice(0, -1)))].filter(
    ([, each]) => each.source?.file !== node?.source?.file,
  );
  const meant =
    error.keyword === 'false'
      ? nearMiss(
          key,
          others.map(([name]) => name),
        )
      : undefined;
  return againstSchema({
    remedy: meant && `Did you mean ${meant}?`,
    fixes: [meant && node ? renameKey(node, key, meant) : undefined],
    at: headOriginOf(node) ?? originIn(source, 0, 0),
    summary: `${subject} does not meet ${source.file}. ${complaintOf(error)}`,
    realError: "values don't meet the specifications of the schema(s)",
  });
}

function check(source: SourceText, values: Node, prefix: readonly string[]): Finding[] {
  const at = originIn(source, 0, 0);
  try {
    const prepared = prepare(source);
    const notes = [...new Set(prepared.remote)].slice(0, 1).map((address) => {
      const offset = Math.max(0, source.text.indexOf(address));
      const summary =
        'This schema has a $ref to another document. Helm fetches that and whyenv never does, so Helm may refuse more values.';
      return notChecked({ at: originIn(source, offset, offset + address.length), summary });
    });
    const errors = errorsOf(prepared, values)
      .filter((error) => !isAboutUnknown(error, values))
      .slice(0, MOST_ERRORS);
    return [...notes, ...errors.map((error) => findingOf(error, values, prefix, source))];
  } catch (error) {
    if (error instanceof SyntaxError && /JSON/.test(error.message))
      return [invalidChart({ at, summary: `${source.file} is no JSON.` })];
    return [notChecked({ at, summary: 'whyenv cannot use this schema, so the values are not checked against it.' })];
  }
}

/** Checks each chart's values against its own schema. It fails where Helm does, and gives the notes. */
export function checkSchemas(root: Installed, values: MapNode): Finding[] {
  const findings = placedCharts(root).flatMap(({ installed: { chart }, prefix }) => {
    const own = childAt(values, prefix);
    return chart.schema?.text.trim() && own ? check(chart.schema, own, prefix) : [];
  });
  if (findings.some(({ severity }) => severity === 'error')) throw new HelmFailure(...findings);
  return findings;
}
