import * as v from 'valibot';
import { LIMITS } from './limits.ts';
import type { Files, Scenario, Settings, Side, View } from './scenario.ts';

export const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isText = (value: unknown): value is string => typeof value === 'string';

// Each message completes "… must be".
const text = v.string('a string');
const flag = v.boolean('true or false');
const texts = v.custom<readonly string[]>((value) => Array.isArray(value) && value.every(isText), 'a list of strings');
/** `v.record` would drop a file that is named `constructor`. */
const textMap = v.custom<Files>(
  (value) => isRecord(value) && Object.values(value).every(isText),
  'an object of strings',
);
export const RELEASE = v.pipe(
  v.union([v.string(), v.number()], 'a release number such as "1.34"'),
  v.transform(String),
);

export const SETTINGS = {
  namespace: text,
  complete: flag,
  kubernetes: RELEASE,
  kustomize: RELEASE,
  kustomizeRoot: text,
  destination: text,
  repository: text,
  buildEnv: textMap,
  vcluster: RELEASE,
  postgresOperator: RELEASE,
  olm: RELEASE,
  helm: RELEASE,
  helmArgs: texts,
  serverSideApply: flag,
  flux: RELEASE,
  webhooks: texts,
  images: textMap,
} satisfies Record<keyof Settings, v.GenericSchema>;

type Entries = Readonly<Record<string, v.GenericSchema>>;

const mapEntries = (entries: Entries, change: (schema: v.GenericSchema, key: string) => v.GenericSchema): Entries =>
  Object.fromEntries(Object.entries(entries).map(([key, schema]) => [key, change(schema, key)]));

/** Fields that are not listed are left out: redaction could not tell whether they hold a secret. */
const object = (entries: Entries, required: readonly string[] = []): v.GenericSchema =>
  v.pipe(
    v.custom<Record<string, unknown>>(isRecord, 'an object'),
    v.object(
      mapEntries(entries, (schema, key) => (required.includes(key) ? schema : v.optional(schema))),
      'given',
    ),
  );

const SIDE = object({
  settings: object(mapEntries(SETTINGS, (schema) => v.nullable(schema))),
  container: text,
} satisfies Record<keyof Side, v.GenericSchema>);

const VIEW = object({
  container: text,
  row: text,
  file: text,
  compare: object({ left: SIDE, right: SIDE }, ['left', 'right']),
  across: text,
} satisfies Record<keyof View, v.GenericSchema>);

const SCENARIO = object(
  { files: textMap, settings: object(SETTINGS), view: VIEW, redacted: flag } satisfies Record<
    keyof Scenario,
    v.GenericSchema
  >,
  ['files'],
);

/** Data of the form that a schema asks for, or what is wrong with it: `settings.complete must be true or false`. */
export function parseAs<Output>(
  schema: v.GenericSchema,
  data: unknown,
  name: string,
): { output: Output } | { fault: string } {
  const { success, output, issues } = v.safeParse(schema, data, { abortEarly: true });
  return success
    ? { output: output as Output }
    : { fault: `${v.getDotPath(issues[0]) ?? name} must be ${issues[0].message}` };
}

export const parseScenario = (data: unknown): { output: Scenario } | { fault: string } =>
  parseAs(SCENARIO, data, 'the top level');

export const sizeOf = (files: Files): number => Object.values(files).reduce((sum, each) => sum + each.length, 0);

/** The limit that these files are past, in words. */
export function limitPassedBy(files: Files): string | undefined {
  if (Object.keys(files).length > LIMITS.files) return `${LIMITS.files.toLocaleString('en-US')} files`;
  return sizeOf(files) > LIMITS.inputSize ? `${LIMITS.inputSize / 1024 / 1024} MiB of text` : undefined;
}
