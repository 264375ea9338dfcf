import { LIMITS } from '../engine/limits.ts';
import type { Files, Scenario, Settings, Side, View } from '../engine/scenario.ts';

export type FailureKind = 'cut-off' | 'corrupt' | 'newer-format' | 'too-large';

/** Why a link or a scenario file cannot be opened. The message quotes no value from it. */
export interface OpenFailure {
  readonly ok: false;
  readonly kind: FailureKind;
  readonly message: string;
}

export type Opened = { readonly ok: true; readonly scenario: Scenario } | OpenFailure;

export const failure = (kind: FailureKind, message: string): OpenFailure => ({ ok: false, kind, message });

export const SIZE_LIMIT_TEXT = `${LIMITS.inputSize / 1024 / 1024} MiB`;

class WrongShape extends Error {}

type Fields = Readonly<Record<string, unknown>>;
type Check = (value: unknown, path: string) => unknown;

const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const must =
  (shape: string, test: (value: unknown) => boolean): Check =>
  (value, path) => {
    if (test(value)) return value;
    throw new WrongShape(`${path} must be ${shape}`);
  };

const isText = (value: unknown): boolean => typeof value === 'string';
const text = must('a string', isText);
const flag = must('true or false', (value) => typeof value === 'boolean');
const texts = must('a list of strings', (value) => Array.isArray(value) && value.every(isText));
const textMap = must('an object of strings', (value) => isObject(value) && Object.values(value).every(isText));

/** Fields that are not listed are left out: redaction could not tell whether they hold a secret. */
const object =
  (checks: Readonly<Record<string, Check>>, required: readonly string[] = []): Check =>
  (value, path) => {
    const fields = must('an object', isObject)(value, path || 'the top level') as Fields;
    const given = Object.entries(checks).filter(([key]) => fields[key] !== undefined || required.includes(key));
    return Object.fromEntries(given.map(([key, check]) => [key, check(fields[key], path ? `${path}.${key}` : key)]));
  };

const SETTINGS: Record<keyof Settings, Check> = {
  namespace: text,
  complete: flag,
  kubernetes: text,
  kustomize: text,
  kustomizeRoot: text,
  buildEnv: textMap,
  vcluster: text,
  postgresOperator: text,
  olm: text,
  helm: text,
  helmArgs: texts,
  flux: text,
  webhooks: texts,
  images: textMap,
};

const orNull =
  (check: Check): Check =>
  (value, path) =>
    value === null ? null : check(value, path);

const side = object({
  settings: object(Object.fromEntries(Object.entries(SETTINGS).map(([key, check]) => [key, orNull(check)]))),
  container: text,
} satisfies Record<keyof Side, Check>);

const view = object({
  container: text,
  row: text,
  file: text,
  compare: object({ left: side, right: side }, ['left', 'right']),
} satisfies Record<keyof View, Check>);

const scenarioShape = object(
  { files: textMap, settings: object(SETTINGS), view, redacted: flag } satisfies Record<keyof Scenario, Check>,
  ['files'],
);

export const sizeOf = (files: Files): number => Object.values(files).reduce((sum, each) => sum + each.length, 0);

/** Checks data from outside, and gives the scenario in it. */
export function checkScenario(data: unknown): Opened {
  if (isObject(data) && typeof data.version === 'number' && data.version > 1) {
    return failure('newer-format', `This scenario has format ${data.version}, which needs a newer whyenv.`);
  }
  try {
    const scenario = scenarioShape(data, '') as Scenario;
    if (Object.keys(scenario.files).length > LIMITS.files) {
      return failure('too-large', `This scenario has more than ${LIMITS.files.toLocaleString('en-US')} files.`);
    }
    if (sizeOf(scenario.files) > LIMITS.inputSize) {
      return failure('too-large', `This scenario is past the input limit of ${SIZE_LIMIT_TEXT}.`);
    }
    return { ok: true, scenario };
  } catch (error) {
    if (error instanceof WrongShape) return failure('corrupt', `This is not a whyenv scenario: ${error.message}.`);
    throw error;
  }
}

/** Reads a saved scenario. It never throws. */
export function parseScenarioFile(json: string): Opened {
  let data: unknown;
  try {
    data = JSON.parse(json.replace(/^\uFEFF/, ''));
  } catch {
    // The parser's own message quotes the text, which may be secret.
    return failure('corrupt', 'This is not a whyenv scenario: it is not valid JSON.');
  }
  return checkScenario(data);
}

/** The text of a scenario file: the JSON that a link holds, laid out for reading. */
export const formatScenarioFile = (scenario: Scenario): string => `${JSON.stringify(scenario, null, 2)}\n`;
