import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { mentionsDeployer } from '../../engine/builders/gitops/detect.ts';
import { namedBy } from '../../engine/builders/helm/chart/find.ts';
import { listed } from '../../engine/model/prose.ts';
import type { Build } from '../../engine/report.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import type { Scenario, Settings } from '../../engine/scenario.ts';
import { isArchiveName } from '../../intake/archive-names.ts';
import { tell } from '../output/terminal.ts';
import { UsageError } from '../usage.ts';
import { readArchive } from './archives.ts';
import { readBuildInputs } from './build-inputs.ts';
import { type Disk, REAL_DISK, statOf } from './disk.ts';
import { filesIn, readFolder } from './folders.ts';
import { isInside, nameFrom } from './paths.ts';
import { shortPath, Texts } from './reader.ts';

/** A Flux or Argo CD repository, of which some folders were named. */
export interface Repository {
  readonly top: string;
  /** True where the files now hold builds that lie outside those folders. */
  readonly isWiderThanAsked?: boolean;
}

const SOURCE_PATH = /\b(?:path|chart)"?: *["']?((?:\.\/)?\w[\w./-]*)/g;
const CHART_SOURCE = /^kind: *["']?(?:Helm|OCI)Repository\b/m;

/** The texts in these folders that hold a Kustomization or HelmRelease of Flux, or an Application of Argo CD. */
export const deployersIn = (texts: Texts, folders: readonly string[]): string[] =>
  [...texts.byPath].flatMap(([path, text]) =>
    mentionsDeployer(text) && folders.some((folder) => isInside(folder, path)) ? text : [],
  );

/** The nearest folder from which most of the deployers' paths exist, or else the top of the git checkout. */
function topAbove(folder: string, deployers: readonly string[], disk: Disk): string {
  const paths = [
    ...new Set(deployers.flatMap((text) => Array.from(text.matchAll(SOURCE_PATH), ([, path = '']) => path))),
  ];
  const countFrom = (top: string): number =>
    paths.filter((path) => statOf(disk, join(top, path))?.kind === 'folder').length;
  let best = { top: folder, count: 0 };
  for (let top = folder; top !== dirname(top) && top !== homedir(); top = dirname(top)) {
    const count = countFrom(top);
    if (statOf(REAL_DISK, join(top, '.git'))) return best.count > Math.max(count, paths.length / 2) ? best.top : top;
    if (count > best.count) best = { top, count };
  }
  const isSure = best.count > paths.length / 2;
  return !isSure && isInside('.', best.top) && resolve('.') !== homedir() ? resolve('.') : best.top;
}

/** A packaged chart in the repository stands in for a remote one, if a release names it. */
async function readStandIns(top: string, texts: Texts): Promise<void> {
  const deployers = deployersIn(texts, [top]);
  for (const path of filesIn(texts.disk, top, isArchiveName)) {
    const { name } = namedBy(basename(path));
    const isDependency = texts.byPath.has(join(path, '../../Chart.yaml'));
    if (isDependency || !deployers.some((text) => text.includes(name))) continue;
    try {
      await readArchive(path, texts);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      tell(`${error.message} It is left out.`);
    }
  }
}

/** For folders that a cluster deploys among others: what they read by themselves, and where their charts come from. */
function partsOf(scenario: Scenario, top: string, folders: readonly string[], builds: readonly Build[]): string[] {
  const names = folders.map((folder) => nameFrom(top, folder));
  const entries = builds.filter((build) =>
    defaultEngine.listInputs(scenario, build).some(({ path }) => names.includes(path)),
  );
  if (entries.length > 0) {
    const clusters = [...new Set(entries.map(({ folder }) => shortPath(join(top, folder))))];
    tell(
      `${listed(folders.map(shortPath))} is built without the patches and variables that it gets from ${listed(clusters)}. Name that to see what the cluster runs.`,
    );
  }
  const inputs = names.flatMap((kustomizeRoot) => {
    const chosen = { ...scenario, settings: { ...scenario.settings, kustomizeRoot } };
    const build = defaultEngine.chosenBuild(chosen);
    return build ? defaultEngine.listInputs(chosen, build) : [];
  });
  const sources = Object.entries(scenario.files).filter(
    ([, text]) => CHART_SOURCE.test(text) && !mentionsDeployer(text),
  );
  return [...inputs.map(({ path }) => path), ...sources.map(([path]) => path)];
}

/**
 * Flux and Argo CD name paths from the top of their repository, and take variables, values and charts from anywhere in it.
 * So where the named folders lead to one of their objects, the whole repository is read. `searched` are read already.
 */
export async function readRepository(
  texts: Texts,
  folders: readonly string[],
  searched: readonly string[],
  settings: Settings,
  givenTop?: string,
): Promise<Repository | undefined> {
  const [first] = folders;
  const deployers = [...texts.byPath.values()].filter(mentionsDeployer);
  if (first === undefined || deployers.length === 0) return undefined;
  const top = givenTop ?? topAbove(first, deployers, texts.disk);
  const isWhole = searched.some((folder) => isInside(folder, top));
  const whole = isWhole ? texts : new Texts(texts.disk);
  try {
    if (!isWhole) for (const [path, text] of texts.byPath) whole.add(path, text);
    if (!isWhole) readFolder(top, whole);
    await readStandIns(top, whole);
    await readBuildInputs(whole, top, settings);
  } catch (error) {
    if (isWhole || !(error instanceof UsageError)) throw error;
    tell(`${error.message} So of ${shortPath(top)}, only the paths that you named are read, and what they refer to.`);
    await readBuildInputs(texts, top, settings);
    return { top };
  }
  if (isWhole) return { top };

  const scenario = { files: whole.filesFrom(top), settings };
  const all = defaultEngine.listBuilds(scenario);
  const isEntry = all.some(
    (build) => build.builder === 'gitops' && folders.some((folder) => isInside(folder, join(top, build.folder))),
  );
  const kept = isEntry ? whole.byPath.keys() : partsOf(scenario, top, folders, all).map((path) => join(top, path));
  for (const path of kept) {
    const text = whole.byPath.get(path);
    if (text !== undefined) texts.add(path, text);
  }
  for (const [folder, source] of whole.mounts) texts.mounts.set(folder, source);
  return { top, isWiderThanAsked: isEntry };
}
