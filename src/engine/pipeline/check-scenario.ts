import { nearMiss } from '../api-server/decode.ts';
import { LIMITS } from '../limits.ts';
import { type Caches, Recent } from '../model/caches.ts';
import { defineRule, type Finding, inputLimit } from '../model/finding.ts';
import { counted, listed } from '../model/prose.ts';
import { parseRelease } from '../model/release.ts';
import type { CheckedSettings, Files, Settings } from '../scenario.ts';
import { isRecord, limitPassedBy, parseAs, RELEASE, SETTINGS } from '../scenario-schema.ts';
import { SYSTEMS } from '../systems/index.ts';
import { newerReleaseFindings } from './newer-releases.ts';

const badScenario = defineRule(
  'invalid-scenario',
  'error',
  'A file or a setting of the scenario has the wrong form.',
  'Correct the entry that the message names.',
);

const WEBHOOKS = SYSTEMS.filter(({ activation }) => activation === 'webhook').map(({ id }) => id);

/** A setting in its usual form. A link may name any release or webhook; only here must it be one that is known. */
function readSetting(name: keyof Settings, value: unknown): { output: unknown } | { fault: string } {
  const parsed = parseAs<string | readonly string[]>(SETTINGS[name], value, name);
  if ('fault' in parsed) return parsed;
  const { output } = parsed;
  if (name === 'webhooks' && ![output].flat().every((id) => WEBHOOKS.includes(id)))
    return { fault: `webhooks must be a list of webhooks from ${listed(WEBHOOKS, Number.POSITIVE_INFINITY)}` };
  if (SETTINGS[name] !== RELEASE) return parsed;
  const release = parseRelease(String(output));
  return release ? { output: release } : { fault: `${name} must be ${RELEASE.message}` };
}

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
  const entries = Object.entries(isRecord(given) ? given : {});
  for (const [name, value] of entries.filter(([, each]) => each !== undefined && each !== null && each !== '')) {
    if (Object.hasOwn(SETTINGS, name)) {
      const read = readSetting(name as keyof Settings, value);
      if ('output' in read) settings[name] = read.output;
      else findings.push(badScenario({ at: undefined, summary: `The setting ${read.fault}, so it is left out.` }));
    } else {
      const meant = nearMiss(name, Object.keys(SETTINGS));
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
  const checked = settings as unknown as CheckedSettings;
  findings.push(...newerReleaseFindings(checked));
  return checked;
}

function checkFiles(given: unknown, findings: Finding[]): Files {
  if (!isRecord(given)) {
    findings.push(badScenario({ at: undefined, summary: 'files must be a map from paths to text.' }));
    return {};
  }
  const entries = Object.entries(given);
  const texts = entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  const files = texts.length === entries.length ? (given as Files) : Object.fromEntries(texts);
  const limit = limitPassedBy(files);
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
  if (texts.length === entries.length) return files;
  const others = entries.filter(([, each]) => typeof each !== 'string').map(([path]) => path);
  findings.push(
    badScenario({ at: undefined, summary: `The content of ${listed(others)} is not text, so it is left out.` }),
  );
  return files;
}

function limitPassedByArguments(args: readonly string[]): string | undefined {
  const text = args.join('');
  if (args.length > LIMITS.helmArguments) return counted(LIMITS.helmArguments, 'argument');
  if (text.length > LIMITS.helmArgumentText) return `${LIMITS.helmArgumentText / 1024} KiB`;
  const indexes = Array.from(text.matchAll(/\[\+?(\d{1,5})\]/g)).reduce((sum, [, index]) => sum + Number(index), 0);
  return indexes > LIMITS.helmListIndexes ? counted(LIMITS.helmListIndexes, 'list item') : undefined;
}

/** A scenario may come from a link or a program, so nothing about its form is taken on trust. */
export function checkScenario(
  scenario: unknown,
  caches: Caches,
): { files: Files; settings: CheckedSettings; findings: Finding[] } {
  const findings: Finding[] = [];
  const { files, settings } = isRecord(scenario) ? scenario : { files: undefined, settings: undefined };
  const [texts, checked] = [checkFiles(files, findings), checkSettings(settings, findings)];
  const limit = limitPassedByArguments(checked.helmArgs ?? []);
  if (!limit) return { files: texts, settings: internSettings(checked, caches), findings };
  const summary = `Helm’s arguments are past the limit of ${limit}.`;
  findings.push(inputLimit({ at: undefined, summary, remedy: 'Put the values into a file.' }));
  return { files: {}, settings: internSettings({ ...checked, helmArgs: undefined }, caches), findings };
}
