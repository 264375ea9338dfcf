import { isLiveFile } from '../../engine/model/live.ts';
import { listed } from '../../engine/model/prose.ts';
import { findDrift } from '../../engine/query/drift.ts';
import type { Container } from '../../engine/report.ts';
import { defaultEngine, resolve } from '../../engine/resolve.ts';
import { withBuild } from '../../engine/scenario.ts';
import type { Invocation } from '../arguments.ts';
import { readLiveInput } from '../cluster/input.ts';
import { chosenBuilds } from '../input/choices.ts';
import { readLocalInput } from '../input/index.ts';
import { driftedIn, driftLines } from '../output/diff/drift.ts';
import { streamedJson } from '../output/json.ts';
import { findingLine } from '../output/pieces.ts';
import { withPaths } from '../output/printable.ts';
import type { Line, Outcome } from '../output/terminal.ts';
import { UsageError } from '../usage.ts';

/** Markdown takes no markup from an indented block. */
function asCodeBlock(line: Line): Line {
  if (typeof line === 'string') return `    ${line}`;
  return 'verbatim' in line ? line : ['    ', ...line];
}

/** `whyenv diff --from-cluster`: where the cluster differs from one build of the files. */
export async function run(invocation: Invocation): Promise<Outcome> {
  const { flags, format, revisions } = invocation;
  const stray = (['staged', 'cached', 'no-index'] as const).find((flag) => flags[flag]);
  if (stray)
    throw new UsageError(`--from-cluster compares the cluster with the files on disk, and takes no --${stray}.`);
  const given = [...revisions, ...invocation.paths];
  const input = await readLiveInput({ ...invocation, paths: given.length > 0 ? given : ['.'] }, readLocalInput, true);
  const { scenario, liveWorkloads, wasListed } = input;
  const chosen = chosenBuilds(input);
  const builds = (chosen.length > 0 ? chosen : defaultEngine.listBuilds(scenario)).map(({ id }) => id);
  if (builds.length > 1)
    throw new UsageError(`A cluster is compared with one build, and the files hold ${listed(builds, 8)}. Name one.`);

  const written = resolve(scenario);
  if (written.failed || written.containers.length === 0) {
    const errors = written.findings.filter(({ severity }) => severity === 'error');
    const cause = written.failed ? 'The build fails' : 'The files have no container that whyenv can tell';
    const told = errors.map((finding) => findingLine(input, finding));
    return { lines: [], errors: [...told, `${cause}, so nothing is compared.`], failed: true };
  }
  const { images: _, ...settings } = withBuild(scenario.settings ?? {}, { settings: {} });
  const others = Object.entries(scenario.files).filter(([file]) => isLiveFile(file));
  const live = resolve({ files: { ...liveWorkloads, ...Object.fromEntries(others) }, settings });
  const isListed = ({ kind, namespace }: Container): boolean => wasListed(kind, namespace);
  const drift = findDrift(live, written, isListed, flags['show-secrets'] === true);
  const failed = flags['exit-code'] === true && driftedIn(drift).size > 0;
  if (format === 'json') return { lines: streamedJson(drift, () => withPaths(input)), failed };
  const lines = driftLines(input, drift, flags.all === true);
  return { lines: format === 'markdown' ? lines.map(asCodeBlock) : lines, failed };
}
