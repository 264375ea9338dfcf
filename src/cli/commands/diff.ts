import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Finding } from '../../engine/model/finding.ts';
import { type Diff, diff, hasChanges } from '../../engine/query/diff/index.ts';
import { unusedValuesMessage } from '../../engine/query/diff/loose-values.ts';
import { mergeDiffs, withBuildName } from '../../engine/query/diff/merge.ts';
import { isArchiveName } from '../../intake/archive-names.ts';
import type { Invocation } from '../arguments.ts';
import { asOnDisk } from '../check/on-disk.ts';
import { forBuild } from '../config/index.ts';
import { type Sides, unusedValuesCaveats, withChartSources } from '../diff/sides.ts';
import { Repository } from '../git/repository.ts';
import { disksOf } from '../git/revisions.ts';
import { mountOf } from '../input/archives.ts';
import { REAL_DISK, statOf } from '../input/disk.ts';
import { isChart } from '../input/folders.ts';
import { flagForChart } from '../input/helm-args.ts';
import { type Input, type Request, readInput } from '../input/index.ts';
import { isInside } from '../input/paths.ts';
import { LimitError } from '../input/reader.ts';
import { markdownOf } from '../output/diff/markdown.ts';
import type { PathOf } from '../output/diff/outline.ts';
import { textOf } from '../output/diff/text.ts';
import { streamedJson } from '../output/json.ts';
import { type Outcome, tell } from '../output/terminal.ts';
import { UsageError } from '../usage.ts';

const isOnDisk = (path: string): boolean => statOf(REAL_DISK, path) !== undefined;

async function readFolders(invocation: Invocation): Promise<Sides> {
  const { revisions, paths } = invocation;
  if (revisions.length !== 2) throw new UsageError('--no-index takes two folders.');
  const read = async (path = ''): Promise<{ input: Input; top: string }> => {
    const isPackaged = isArchiveName(path);
    const top = statOf(REAL_DISK, path)?.kind === 'file' && !isPackaged ? dirname(path) : path;
    const input = await readInput(
      { ...invocation, paths: [path] },
      { top: isPackaged ? mountOf(REAL_DISK, resolve(path)) : resolve(top), mayBeEmpty: isOnDisk(path) },
    );
    return { input, top };
  };
  const sides = { before: await read(revisions[0]), after: await read(revisions[1]) };
  return {
    before: sides.before.input,
    after: sides.after.input,
    paths,
    pathOf: (side, file) => join(sides[side].top, file),
  };
}

async function readRevisions(repository: Repository, invocation: Invocation): Promise<Sides[]> {
  const { top } = repository;
  const { flags, revisions, config, isIgnored } = invocation;
  // As in git, paths may follow the revisions without `--`.
  const firstPath =
    invocation.paths.length > 0 ? -1 : revisions.findIndex((word) => isOnDisk(word) && !repository.parse(word));
  const [words, paths] =
    firstPath < 0 ? [revisions, invocation.paths] : [revisions.slice(0, firstPath), revisions.slice(firstPath)];
  const disks = disksOf(repository, words, flags.staged === true || flags.cached === true);
  const stray = paths.find((path) => !isInside(top, path) || disks.every((disk) => !statOf(disk, resolve(path))));
  if (stray !== undefined) throw new UsageError(`${stray} is in neither revision.`);
  const read = async (request: Request, name?: string): Promise<Sides> => {
    const readFrom = (side: 0 | 1): Promise<Input> =>
      readInput(request, { disk: disks[side], top, mayBeEmpty: true, isEveryBuild: name === undefined });
    const names = paths.map((path) => relative(top, path).replaceAll(sep, '/'));
    return { before: await readFrom(0), after: await readFrom(1), paths: names, pathOf: (_, file) => file, name };
  };
  // Helm's flags are for one chart, which the paths name.
  if (flagForChart(flags) || flags.build !== undefined)
    return [await read({ ...invocation, paths: paths.length > 0 ? paths : ['.'] }, flags.build)];
  // The config's charts take the place of the same charts with their defaults.
  const charts = config?.builds.filter((build) => build.paths.every((path) => isChart(REAL_DISK, resolve(path)))) ?? [];
  const named: Sides[] = [];
  for (const build of charts) if (config) named.push(await read(forBuild(invocation, config, build), build.name));
  const isCovered = (path: string): boolean =>
    charts.some((build) => build.paths.some((chart) => isInside(resolve(chart), path)));
  const rest = { ...invocation, isIgnored: (path: string) => isIgnored?.(path) || isCovered(path) };
  try {
    return [...named, await read({ ...rest, paths: [top] })];
  } catch (error) {
    if (!(error instanceof LimitError) || paths.length === 0) throw error;
    tell(`${error.message} So only the paths that you named are read, and what they refer to.`);
    return [...named, await read({ ...rest, paths })];
  }
}

function readSides(invocation: Invocation): Promise<Sides | Sides[]> {
  const { revisions, flags } = invocation;
  const areTwoPaths = revisions.length === 2 && revisions.every(isOnDisk);
  if (flags['no-index']) return readFolders(invocation);
  let repository: Repository;
  try {
    repository = new Repository();
  } catch (error) {
    if (areTwoPaths) return readFolders(invocation);
    throw new UsageError(`${(error as Error).message} Outside a repository, whyenv diff takes two folders.`);
  }
  if (!areTwoPaths) return readRevisions(repository, invocation);
  const known = revisions.filter((word) => !word.endsWith('..') && repository.parse(word));
  if (known.length === 0) return readFolders(invocation);
  if (invocation.hasDashes) return readRevisions(repository, invocation);
  throw new UsageError(
    `${known[0]} is both a revision and a path. Put -- after revisions, or --no-index before folders.`,
  );
}

/** The diff that a command line asks for. */
export async function findDiff(invocation: Invocation): Promise<{ found: Diff; pathOf: PathOf }> {
  const all = [await readSides(invocation)].flat();
  const holdsFiles = ({ before, after }: Sides): boolean =>
    [before, after].some(({ scenario }) => Object.keys(scenario.files).length > 0);
  const diffs = all
    .filter((sides) => all.length === 1 || holdsFiles(sides))
    .map((sides) => {
      const { before, after, paths, name } = sides;
      const options = { includeSecrets: invocation.flags['show-secrets'], paths };
      const found = withChartSources(diff(before.scenario, after.scenario, options), sides);
      return name === undefined ? found : withBuildName(found, name);
    });
  const [only, other] = diffs;
  const found = only && !other ? only : mergeDiffs(diffs);
  const unused = unusedValuesCaveats(all, invocation);
  // The engine knows only the files and the builds of one scenario.
  const others = found.caveats.filter(({ file = '', message }) => message !== unusedValuesMessage(file));
  const caveats = [...unused, ...others];
  const onDisk = all.every(({ after }) => after.isFromDisk) ? asOnDisk : (finding: Finding): Finding => finding;
  const findings = { new: found.findings.new.map(onDisk), mended: found.findings.mended.map(onDisk) };
  return { found: { ...found, findings, caveats }, pathOf: (all[0] as Sides).pathOf };
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { flags, format } = invocation;
  const { found, pathOf } = await findDiff(invocation);
  const failed = flags['exit-code'] === true && hasChanges(found);
  if (format === 'json') return { lines: streamedJson(found, () => undefined), failed };
  if (format === 'markdown') return { lines: [{ verbatim: markdownOf(found, pathOf) }], failed };
  return { lines: textOf(found, pathOf, flags.all === true), failed };
}
