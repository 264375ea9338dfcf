import { distance } from 'fastest-levenshtein';
import { quoteValue, renameKey, writtenText } from '../fixes/edits.ts';
import { decodeBase64 } from '../model/base64.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import type { MapNode, Node, Scalar } from '../model/node.ts';
import { headOriginOf, type Span } from '../model/origin.ts';
import { isAtLeast, minorOf } from '../model/release.ts';
import type { CheckedSettings } from '../scenario.ts';
import { quantityOf } from './quantity.ts';
import { kubernetesReleases } from './releases.ts';
import { NEWEST_SCHEMA, TYPES } from './schema.ts';

export const wrongType = defineRule(
  'wrong-type',
  'error',
  'A field has the wrong type, such as an unquoted number for text.',
  'Put a number or a boolean in quotes where text belongs. For a list or a map, check the dashes and the indentation.',
);
const unknownField = defineRule(
  'unknown-field',
  'error',
  'A field is not in the schema. Only a warning where a newer Kubernetes may have it.',
  'Correct the field’s spelling or its indentation, or choose the Kubernetes release that has it.',
);
const badBase64 = defineRule(
  'invalid-base64',
  'error',
  'A value under a Secret’s `data` is not base64.',
  'Encode the value, or put the plain text under `stringData`.',
);

interface FieldType {
  readonly type: string;
  readonly since?: string;
  readonly goneIn?: string;
}

function parseField([field, text]: [string, string]): [string, FieldType] {
  const [type = '', since, goneIn] = text.split('@');
  return [field, { type, since, goneIn }];
}

const FIELDS = new Map(
  Object.entries(TYPES).map(([struct, fields]) => [struct, new Map(Object.entries(fields).map(parseField))]),
);
const NO_FIELDS: ReadonlyMap<string, FieldType> = new Map();

const fieldsOf = (struct: string): ReadonlyMap<string, FieldType> => FIELDS.get(struct) ?? NO_FIELDS;

export const hasField = (struct: string, key: string): boolean => fieldsOf(struct).has(key);

/** The known word that `word` is probably a slip for. */
export function nearMiss(word: string, known: Iterable<string>): string | undefined {
  const lower = word.toLowerCase();
  // Very short names are one letter apart by chance.
  const allowed = word.length > 7 ? 2 : word.length > 2 ? 1 : 0;
  const sorted = (text: string): string => [...text].sort().join('');
  return [...known]
    .filter((each) => Math.abs(each.length - word.length) <= allowed)
    .map((each) => ({ each, gap: distance(lower, each.toLowerCase()) }))
    .filter(({ each, gap }) => gap <= allowed || (gap === 2 && sorted(lower) === sorted(each.toLowerCase())))
    .sort((a, b) => a.gap - b.gap)[0]?.each;
}

const GO_NAMES: Readonly<Record<string, string>> = { boolean: 'bool', map: 'object', list: 'array' };
const WORDS: Readonly<Record<string, string>> = { string: 'text', bytes: 'text', bool: 'true or false' };

function isScalarOfType(node: Node, type: string): boolean {
  if (node.type !== 'scalar') return false;
  const { value } = node;
  if (type === 'string' || type === 'bytes') return typeof value === 'string';
  if (type === 'bool') return typeof value === 'boolean';
  if (type === 'intOrString' && typeof value === 'string') return true;
  return Number.isInteger(value) && (type === 'int64' || Math.abs(Number(value)) < 2 ** 31);
}

/** True for a value with an unknown part, which may well be of any type and form. */
export const isUndecided = (span: Span | undefined): boolean => typeof (span as Scalar | undefined)?.parts === 'object';

/** The API server's strict decoding of one object, by the published schema. */
class Decoder {
  readonly findings: Finding[] = [];
  readonly #settings: CheckedSettings;
  readonly #release: string;
  readonly #path: (string | number)[];

  constructor(settings: CheckedSettings, path: readonly (string | number)[]) {
    this.#settings = settings;
    this.#release = kubernetesReleases.chosen(settings);
    this.#path = [...path];
  }

  /** `owner` is the struct that holds the field, and `depth` the length of the field's path. */
  check(node: Node, type: string, owner: string, depth: number): void {
    if (type === 'string' && node.type === 'scalar' && typeof node.value === 'string') return;
    if (type === 'any' || (node.type === 'scalar' && (node.value === null || isUndecided(node)))) return;
    const first = type[0] ?? '';
    if (first === '[' && node.type === 'list') {
      const inner = type.slice(2);
      node.items.forEach((item, index) => void this.#child(index, item, inner, owner, depth));
    } else if (first === '{' && node.type === 'map') {
      const inner = type.slice(2);
      node.entries.forEach((child, key) => void this.#child(key, child, inner, owner, depth));
    } else if (first <= 'Z' && node.type === 'map') this.#struct(node, type);
    else if (type === 'quantity') this.#quantity(node);
    else if (first < 'a' || first === '{' || !isScalarOfType(node, type)) this.#mismatch(node, type, owner, depth);
    else if (type === 'bytes' && node.type === 'scalar') this.#base64(node, node.text);
  }

  #child(step: string | number, node: Node, type: string, owner: string, depth: number): void {
    this.#path.push(step);
    this.check(node, type, owner, depth);
    this.#path.pop();
  }

  #pathText(...more: readonly string[]): string {
    const steps = [...this.#path, ...more].map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
    return steps.join('').slice(1);
  }

  #struct(node: MapNode, struct: string): void {
    const fields = fieldsOf(struct);
    const release = this.#release;
    node.entries.forEach((child, key) => {
      const field = fields.get(key);
      if (!field || (field.goneIn && isAtLeast(release, field.goneIn))) this.#unknown(node, struct, key, child);
      else if (field.since && !isAtLeast(release, field.since)) {
        const summary = `${key} came with Kubernetes ${field.since}, and ${release} refuses it.`;
        this.findings.push(unknownField({ at: headOriginOf(child), summary, realError: this.#strictError(key) }));
      } else this.#child(key, child, field.type, struct, this.#path.length + 1);
    });
  }

  #strictError(key: string): string {
    return `strict decoding error: unknown field "${this.#pathText(key)}"`;
  }

  #unknown(parent: MapNode, struct: string, key: string, child: Node): void {
    const fields = fieldsOf(struct);
    const unused = [...fields.keys()].filter((field) => !parent.entries.has(field));
    const meant = nearMiss(key, unused);
    const home = [...fields].find(([, { type }]) => fieldsOf(type.replace('[]', '')).has(key))?.[0];
    const minor = minorOf(this.#release);
    const isCertain = meant !== undefined || (this.#settings.complete && isAtLeast(NEWEST_SCHEMA, minor));
    const caveat = isCertain
      ? ''
      : ` in Kubernetes ${NEWEST_SCHEMA}. Unless yours is newer and has it, the object is refused`;
    this.findings.push(
      unknownField({
        at: headOriginOf(child),
        severity: isCertain ? 'error' : 'warning',
        summary: `${struct} has no field ${key}${caveat}.`,
        remedy: meant
          ? `Did you mean ${meant}?`
          : home
            ? `A field of that name exists one level down.`
            : 'Check its indentation, or remove it.',
        realError: this.#strictError(key),
        fixes: [meant === undefined ? undefined : renameKey(child, key, meant)],
      }),
    );
  }

  #mismatch(node: Node, type: string, owner: string, depth: number): void {
    const found = node.type === 'scalar' ? typeof node.value : node.type;
    const goType = type
      .replace(/[A-Z]\w+$/, 'v1.$&')
      .replace('{}', 'map[string]')
      .replace('bytes', '[]uint8');
    const field = this.#path.slice(0, depth).filter((step) => typeof step === 'string');
    const wanted = WORDS[type] ?? (type.startsWith('int') ? 'a whole number' : type[0] === '[' ? 'a list' : 'a map');
    // Flux drops the quotes round a `${VAR}` before it substitutes, and has a finding of its own.
    const needsQuotes =
      type === 'string' && node.type === 'scalar' && !(node.derivation && writtenText(node).includes('${'));
    const isQuoted = node.type === 'scalar' && node.style !== 'plain' && /^(bool|int)/.test(type);
    const shape =
      owner === 'Container' && field.at(-1) === 'env'
        ? 'Write each variable as `- name: …` and `value: …`.'
        : undefined;
    this.findings.push(
      wrongType({
        at: headOriginOf(node),
        summary: `${this.#pathText()} must be ${wanted}, but YAML reads this as ${found === 'string' ? 'text' : `a ${found}`}.`,
        remedy: needsQuotes ? 'Put it in quotes.' : isQuoted ? 'Take the quotes away.' : shape,
        realError: `json: cannot unmarshal ${GO_NAMES[found] ?? found} into Go struct field ${owner}.${field.join('.')} of type ${goType}`,
        // A value that a build copied here has its span at the place that it came from, where quotes would do harm.
        fixes: [needsQuotes && !/^(var|replacement)/.test(node.writer?.detail ?? '') ? quoteValue(node) : undefined],
      }),
    );
  }

  #quantity(node: Node): void {
    if (quantityOf(node)) return;
    this.findings.push(
      wrongType({
        at: headOriginOf(node),
        summary: `${this.#pathText()} is not a quantity.`,
        remedy: 'Write it like 500m, 2, 128Mi or 1G.',
        realError: "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'",
      }),
    );
  }

  #base64(node: Node, text: string): void {
    const { badByte } = decodeBase64(text);
    if (badByte === undefined) return;
    this.findings.push(
      badBase64({
        at: headOriginOf(node),
        summary: `${this.#pathText()} is not padded base64.`,
        remedy: 'Encode it, or put the plain text under a Secret’s stringData.',
        realError: `illegal base64 data at input byte ${badByte}`,
      }),
    );
  }
}

/** Checks types and field names against a type of the schema, such as `Deployment` or `[]EnvVar`. */
export function decode(
  node: Node,
  type: string,
  settings: CheckedSettings,
  path: readonly (string | number)[] = [],
): Finding[] {
  const decoder = new Decoder(settings, path);
  decoder.check(node, type, 'Container', path.length);
  return decoder.findings;
}
