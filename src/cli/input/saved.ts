import { resolve } from 'node:path';
import { defaultEngine } from '../../engine/resolve.ts';
import type { Files, Scenario, Settings } from '../../engine/scenario.ts';
import { parseScenarioFile } from '../../scenario/file.ts';
import { type Flags, UsageError } from '../usage.ts';
import { REAL_DISK } from './disk.ts';
import { flagForChart, helmFlags, releaseNameOf } from './helm-args.ts';
import { nameFrom } from './paths.ts';
import { Texts } from './reader.ts';
import { imagePairs } from './settings.ts';

/** The scenario that the only file is, if it is one. */
export function savedScenario(files: Files): Scenario | undefined {
  const [[name, text] = ['', ''], other] = Object.entries(files);
  const isSaved =
    name.endsWith('.whyenv.json') || (/^\s*\{/.test(text) && /"files"\s*:\s*\{/.test(text) && !/"kind"\s*:/.test(text));
  if (other || !isSaved) return undefined;
  const opened = parseScenarioFile(text);
  if (!opened.ok) throw new UsageError(`${name}: ${opened.message}`);
  return opened.scenario;
}

/** Adds helm's flags to the scenario's own. A file that they name and the scenario lacks is read from disk. */
function withHelmFlags(saved: Scenario, flags: Flags): Scenario {
  const flag = flagForChart(flags);
  if (!flag) return saved;
  if (releaseNameOf(flags) !== undefined) throw new UsageError('A saved scenario names its own release.');
  const own = saved.settings?.helmArgs ?? defaultEngine.listBuilds(saved)[0]?.settings.helmArgs;
  if (!own) throw new UsageError(`${flag} is for a Helm chart, and the scenario builds none.`);
  const texts = new Texts(REAL_DISK);
  const added = helmFlags(flags, (path) => {
    if (Object.hasOwn(saved.files, path)) return path;
    texts.read(resolve(path));
    return nameFrom('.', path);
  });
  const files = { ...texts.filesFrom('.'), ...saved.files };
  return { ...saved, files, settings: { ...saved.settings, helmArgs: [...own, ...added] } };
}

/** Lays the flags, and the settings that they give, over a saved scenario's. */
export function withFlags(saved: Scenario, flags: Flags, settings: Settings): Scenario {
  const [root, images] = [flags['kustomize-root'], imagePairs(flags)];
  const named = {
    ...(root !== undefined && { kustomizeRoot: root }),
    ...(images.length > 0 && { images: Object.fromEntries(images) }),
  };
  return withHelmFlags({ ...saved, settings: { ...saved.settings, ...settings, ...named } }, flags);
}
