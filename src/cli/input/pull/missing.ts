import { basename, join, resolve } from 'node:path';
import { FETCHED_CHARTS } from '../../../engine/builders/releases/remote-chart.ts';
import { isWithin, joinPath, relativePath } from '../../../engine/model/paths.ts';
import { defaultEngine } from '../../../engine/resolve.ts';
import type { Files } from '../../../engine/scenario.ts';
import { fullAllowance } from '../../../intake/archive.ts';
import { unpackedFolder } from '../../../intake/archive-names.ts';
import { tell } from '../../output/terminal.ts';
import { type Flags, UsageError } from '../../usage.ts';
import { unpacked } from '../archives.ts';
import { chosenBuilds } from '../choices.ts';
import { type Disk, REAL_DISK } from '../disk.ts';
import { isChart, readWholeFolder } from '../folders.ts';
import type { Input } from '../index.ts';
import { readBytes, shortPath, Texts } from '../reader.ts';
import { PullError, pullArchive } from './helm.ts';
import { type Wanted, wantedBy } from './wanted.ts';

const AT_ONCE = 4;
/** A pulled chart may ask for further ones, and charts that ask for one another would do so without end. */
const MOST_ROUNDS = 10;

interface Fetched {
  /** What stands for its folder in the output. */
  readonly title: string;
  readonly files: Files;
}

async function readLocal({ name, parent = '', path = '' }: Wanted, input: Input, disk: Disk): Promise<Fetched> {
  const folder = resolve(input.pathOf(parent), path);
  // A pulled or packaged chart has no folder on this disk for the path to start from.
  if (!input.isFromDisk || !isChart(disk, resolve(input.pathOf(parent))) || !isChart(disk, folder))
    throw new PullError(`The dependency ${name} of ${input.pathOf(parent)} is not at ${path}.`);
  const texts = new Texts(disk);
  await readWholeFolder(folder, texts);
  return { title: shortPath(folder), files: texts.filesFrom(folder) };
}

async function fetchChart(wanted: Wanted, input: Input, disk: Disk, flags: Flags): Promise<Fetched> {
  if (wanted.path !== undefined) return readLocal(wanted, input, disk);
  if (!wanted.args)
    throw new PullError(
      `The chart ${wanted.name} is not pulled: the files give no plain address, name and version for it.`,
    );
  const archive = await pullArchive(wanted.args, flags);
  const title = basename(archive);
  try {
    return { title, files: await unpacked(title, readBytes(REAL_DISK, archive), fullAllowance()) };
  } catch (error) {
    throw error instanceof UsageError ? new PullError(error.message) : error;
  }
}

/** A chart that cannot be had is told of and left out, so that the other releases are still shown. */
async function fetchAll(
  wanted: readonly Wanted[],
  input: Input,
  disk: Disk,
  flags: Flags,
): Promise<Map<Wanted, Fetched>> {
  const fetched = new Map<Wanted, Fetched>();
  const queue = wanted.values();
  const work = async (): Promise<void> => {
    for (const each of queue) {
      try {
        fetched.set(each, await fetchChart(each, input, disk, flags));
      } catch (error) {
        if (!(error instanceof PullError)) throw error;
        tell(error.message);
      }
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return fetched;
}

function withChart(input: Input, { name, parent }: Wanted, { title, files }: Fetched): Input {
  const { scenario, pathOf } = input;
  // A dependency's folder has no version, so that a comparison finds its files on both sides.
  const folder =
    parent === undefined ? `${FETCHED_CHARTS}/${unpackedFolder(title)}` : joinPath(parent, `charts/${basename(name)}`);
  if (Object.hasOwn(scenario.files, `${folder}/Chart.yaml`)) return input;
  const added = Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]);
  return {
    ...input,
    scenario: { ...scenario, files: { ...scenario.files, ...Object.fromEntries(added) } },
    pathOf: (file) => (isWithin(file, folder) ? join(title, relativePath(folder, file)) : pathOf(file)),
  };
}

/** Adds the charts that the builds lack to the scenario. Nothing is written beside the user's files. */
export async function withPulledCharts(given: Input, disk: Disk, flags: Flags): Promise<Input> {
  const tried = new Set<string>();
  const isNew = (wanted: Wanted): boolean => !tried.has(JSON.stringify(wanted)) && !!tried.add(JSON.stringify(wanted));
  let input: Input = { ...given, isPulled: true };
  for (let round = 0; round < MOST_ROUNDS; round += 1) {
    const { scenario } = input;
    const builds = chosenBuilds(input);
    const wanted: Wanted[] = [];
    for (const report of defaultEngine.resolveAll(scenario, builds.length > 0 ? builds : undefined))
      wanted.push(...wantedBy(report, scenario.files).filter(isNew));
    const fetched = await fetchAll(wanted, input, disk, flags);
    if (fetched.size === 0) break;
    // In the order of asking, not of arrival, so that each run gives the same scenario.
    for (const each of wanted) {
      const chart = fetched.get(each);
      if (chart) input = withChart(input, each, chart);
    }
  }
  return input;
}
