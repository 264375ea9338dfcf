import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ignore from 'ignore';
import type { Severity } from '../../engine/model/finding.ts';
import { SEVERITIES, unknownRule } from '../check/rules.ts';
import { isInside, nameFrom } from '../input/paths.ts';
import { shortPath } from '../input/reader.ts';
import { settingsFrom } from '../input/settings.ts';
import { type FlagName, type Flags, UsageError } from '../usage.ts';
import { Entry } from './entries.ts';

/** A build that the config names, as the paths and flags that stand for it. */
export interface NamedBuild {
  readonly name: string;
  readonly line: number;
  readonly paths: readonly string[];
  readonly flags: Flags;
}

export interface Config {
  /** As the shell knows it. */
  readonly file: string;
  /** The settings, `failOn` and `failOnEmpty`. */
  readonly flags: Flags;
  readonly rules: ReadonlyMap<string, Severity | 'off'>;
  readonly builds: readonly NamedBuild[];
  /** For the absolute path of a file, or of a folder with `/` after it. */
  isIgnored(path: string): boolean;
}

/** Reads a key of the config as a flag. `pathOf` gives a path of the config as the shell knows it. */
type Reader = readonly [FlagName, (entry: Entry, pathOf: (entry: Entry) => string) => string | string[] | boolean];

const text = (flag: FlagName): Reader => [flag, (entry) => entry.text()];
const texts = (flag: FlagName): Reader => [flag, (entry) => entry.items().map((item) => item.text())];
const pairs = (entry: Entry, read: (value: Entry) => string): string[] =>
  Array.from(entry.fields(), ([name, value]) => `${name}=${read(value)}`);

const SETTINGS: Readonly<Record<string, Reader>> = {
  namespace: text('namespace'),
  complete: ['complete', (entry) => entry.flag()],
  kubernetes: text('kubernetes'),
  kustomize: text('kustomize'),
  helm: text('helm'),
  flux: text('flux'),
  repository: text('repository'),
  vcluster: text('vcluster'),
  postgresOperator: text('postgres-operator'),
  olm: text('olm'),
  webhooks: texts('webhook'),
  buildEnv: ['build-env', (entry) => pairs(entry, (value) => value.text())],
  images: ['image', (entry, pathOf) => pairs(entry, pathOf)],
};

const FOR_CHARTS: Readonly<Record<string, Reader>> = {
  releaseName: text('release-name'),
  // `-f` takes a list with commas.
  values: ['values', (entry, pathOf) => entry.items().map((item) => pathOf(item).replace(/^.*,.*$/s, '"$&"'))],
  set: texts('set'),
  setString: texts('set-string'),
  apiVersions: texts('api-versions'),
};

const OF_BUILD = { ...FOR_CHARTS, destination: text('destination'), ...SETTINGS };

function flagsOf(fields: ReadonlyMap<string, Entry>, pathOf: (entry: Entry) => string): Flags {
  const flags = [...fields].flatMap(([key, entry]) => {
    const [flag, read] = (OF_BUILD as Readonly<Record<string, Reader>>)[key] ?? [];
    if (!flag || !read) return [];
    const value = read(entry, pathOf);
    try {
      settingsFrom({ [flag]: value });
    } catch (error) {
      if (error instanceof UsageError) entry.fail(error.message.replace(`--${flag}`, entry.path));
      throw error;
    }
    return Array.isArray(value) && value.length === 0 ? [] : [[flag, value]];
  });
  return Object.fromEntries(flags);
}

function buildOf(name: string, entry: Entry, pathOf: (entry: Entry) => string): NamedBuild {
  const fields = entry.fields(['path', ...Object.keys(OF_BUILD)]);
  const paths = fields.get('path')?.items().map(pathOf) ?? [];
  if (paths.length === 0) entry.fail(`${entry.path} needs a path: a chart, a kustomization, or a list of manifests.`);
  const forChart = [...fields].find(([key]) => Object.hasOwn(FOR_CHARTS, key))?.[1];
  if (forChart && !paths.some((path) => /\.t(?:ar\.)?gz$|Chart\.yaml$/.test(path) || existsSync(`${path}/Chart.yaml`)))
    forChart.fail(`${forChart.path} is for a Helm chart, and ${paths.join(', ')} has no Chart.yaml.`);
  return { name, line: entry.line, paths, flags: flagsOf(fields, pathOf) };
}

function rulesOf(entry: Entry | undefined): Config['rules'] {
  return new Map(
    Array.from(entry?.fields() ?? [], ([rule, level]) => {
      const fault = unknownRule(rule);
      return [rule, fault ? level.fail(fault) : level.oneOf([...SEVERITIES, 'off'])];
    }),
  );
}

/** Reads the text of the config at an absolute path. Its own paths start from its folder, and must exist. */
export function parseConfig(path: string, source: string): Config {
  const [file, folder] = [shortPath(path), dirname(path)];
  const pathOf = (entry: Entry): string => {
    const named = resolve(folder, entry.text());
    if (!existsSync(named)) entry.fail(`${entry.path} names ${entry.text()}, which does not exist.`);
    return (relative('.', named) || '.').replace(/^-/, './-');
  };
  const top = Entry.parse(file, source).fields(['ignore', 'rules', 'failOn', 'failOnEmpty', 'settings', 'builds']);
  const patterns = (top.get('ignore')?.items() ?? []).map((item) => item.text().replace(/^\.\//, '/'));
  const ignored = ignore({ ignorecase: false }).add(patterns);
  const failing = { 'fail-on': top.get('failOn')?.oneOf(SEVERITIES), 'fail-on-empty': top.get('failOnEmpty')?.flag() };
  return {
    file,
    flags: { ...flagsOf(top.get('settings')?.fields(Object.keys(SETTINGS)) ?? new Map(), pathOf), ...failing },
    rules: rulesOf(top.get('rules')),
    builds: Array.from(top.get('builds')?.fields() ?? [], ([name, entry]) => buildOf(name, entry, pathOf)),
    isIgnored: (each) =>
      isInside(folder, each) &&
      relative(folder, each) !== '' &&
      ignored.ignores(nameFrom(folder, each) + (each.endsWith('/') ? '/' : '')),
  };
}
