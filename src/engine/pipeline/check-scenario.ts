import { nearMiss } from '../api-server/decode.ts';
import { LIMITS } from '../limits.ts';
import { type Caches, Recent } from '../model/caches.ts';
import { defineRule, type Finding, inputLimit } from '../model/finding.ts';
import { listed } from '../model/prose.ts';
import { parseRelease } from '../model/release.ts';
import type { CheckedSettings, Files, Settings } from '../scenario.ts';
import { SYSTEMS } from '../systems/index.ts';

const badScenario = defineRule('invalid-scenario', 'error', 'A file or a setting of the scenario has the wrong form.');

const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Gives the setting in its usual form, or nothing where it is not of the form that `wanted` names. */
interface Form {
  readonly wanted: string;
  read(value: unknown): unknown;
}

const text: Form = { wanted: 'text', read: (value) => (typeof value === 'string' ? value : undefined) };
const release: Form = {
  wanted: 'a release number such as "1.34"',
  read: (value) => (typeof value === 'string' || typeof value === 'number' ? parseRelease(String(value)) : undefined),
};
const textByName: Form = {
  wanted: 'a map from names to text',
  read: (value) =>
    isRecord(value) && Object.values(value).every((each) => typeof each === 'string') ? value : undefined,
};
const WEBHOOKS = SYSTEMS.filter(({ activation }) => activation === 'webhook').map(({ id }) => id);

const FORMS: Readonly<Record<keyof Settings, Form>> = {
  namespace: text,
  complete: { wanted: 'true or false', read: (value) => (typeof value === 'boolean' ? value : undefined) },
  kubernetes: release,
  kustomize: release,
  kustomizeRoot: text,
  buildEnv: textByName,
  vcluster: release,
  postgresOperator: release,
  olm: release,
  helm: release,
  helmArgs: {
    wanted: 'a list of texts',
    read: (value) => (Array.isArray(value) && value.every((each) => typeof each === 'string') ? value : undefined),
  },
  flux: release,
  webhooks: {
    wanted: `a list of webhooks from ${listed(WEBHOOKS, Number.POSITIVE_INFINITY)}`,
    read: (value) => (Array.isArray(value) && value.every((id) => WEBHOOKS.includes(id)) ? value : undefined),
  },
  images: textByName,
};

const MOST_SETTINGS_KEPT = 64;

class InternedSettings extends Recent<{ readonly key: string; readonly settings: CheckedSettings }> {
  constructor() {
    super(MOST_SETTINGS_KEPT);
  }
}

/** Equal settings become one object, by which the stages know that their earlier results still hold. */
export function internSettings(settings: CheckedSettings, caches: Caches): CheckedSettings {
  const key = JSON.stringify(Object.entries(settings).sort(([a], [b]) => (a < b ? -1 : 1)));
  return caches.of(InternedSettings).get(
    (known) => known.key === key,
    () => ({ key, settings: JSON.parse(JSON.stringify(settings)) as CheckedSettings }),
  ).settings;
}

function checkSettings(given: unknown, findings: Finding[]): CheckedSettings {
  const settings: Record<string, unknown> = { namespace: 'default', complete: false };
  if (given !== undefined && given !== null && !isRecord(given))
    findings.push(badScenario({ at: undefined, summary: 'settings must be a map.' }));
  for (const [name, value] of Object.entries(isRecord(given) ? given : {})) {
    if (value === undefined || value === null || value === '') continue;
    const form = Object.hasOwn(FORMS, name) ? FORMS[name as keyof Settings] : undefined;
    const read = form?.read(value);
    if (read !== undefined) settings[name] = read;
    else if (form)
      findings.push(
        badScenario({ at: undefined, summary: `The setting ${name} must be ${form.wanted}, so it is left out.` }),
      );
    else {
      const meant = nearMiss(name, Object.keys(FORMS));
      findings.push(
        badScenario({
          at: undefined,
          severity: 'warning',
          summary: `There is no setting ${name}.`,
          remedy: meant && `Did you mean ${meant}?`,
        }),
      );
    }
  }
  return settings as unknown as CheckedSettings;
}

function checkFiles(given: unknown, findings: Finding[]): Files {
  if (!isRecord(given)) {
    findings.push(badScenario({ at: undefined, summary: 'files must be a map from paths to text.' }));
    return {};
  }
  const entries = Object.entries(given);
  const texts = entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  const size = texts.reduce((sum, [, each]) => sum + each.length, 0);
  const limit =
    (size > LIMITS.inputSize && `${LIMITS.inputSize / 1024 / 1024} MiB of text`) ||
    (entries.length > LIMITS.files && `${LIMITS.files.toLocaleString('en-US')} files`);
  if (limit) {
    findings.push(
      inputLimit({
        at: undefined,
        summary: `The input is past the limit of ${limit}.`,
        remedy: 'Take one namespace or folder at a time.',
      }),
    );
    return {};
  }
  if (texts.length === entries.length) return given as Files;
  const others = entries.filter(([, each]) => typeof each !== 'string').map(([path]) => path);
  findings.push(
    badScenario({ at: undefined, summary: `The content of ${listed(others)} is not text, so it is left out.` }),
  );
  return Object.fromEntries(texts);
}

/** A scenario may come from a link or a program, so nothing about its form is taken on trust. */
export function checkScenario(
  scenario: unknown,
  caches: Caches,
): { files: Files; settings: CheckedSettings; findings: Finding[] } {
  const findings: Finding[] = [];
  const { files, settings } = isRecord(scenario) ? scenario : { files: undefined, settings: undefined };
  return {
    files: checkFiles(files, findings),
    settings: internSettings(checkSettings(settings, findings), caches),
    findings,
  };
}
