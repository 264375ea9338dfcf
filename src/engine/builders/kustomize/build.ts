import type { Manifest } from '../../model/manifest.ts';
import { shownFolder } from '../../model/paths.ts';
import { listed } from '../../model/prose.ts';
import type { BuildContext, BuildResult } from '../builder.ts';
import type { AskedChart } from '../releases/remote-chart.ts';
import type { Gathered } from './core/level.ts';
import type { KustomizeOptions } from './core/options.ts';
import { keyOf, type Resource } from './core/resources.ts';
import { Failure, fail, Run } from './core/run.ts';
import { summarizeBuild, withoutRepeats } from './findings/summary.ts';
import { finish } from './finish/finish.ts';
import { reused } from './finish/reuse.ts';
import { kustomizationsOf } from './load/roots.ts';
import { buildRoot } from './steps.ts';

export interface KustomizeResult extends BuildResult {
  /** Every path that the build looked for, as a file or as a folder. With the same of these, it gives the same. */
  readonly pathsTried: ReadonlySet<string>;
  /** The charts for which it looked for a stand-in, anywhere among the files. */
  readonly remoteCharts: readonly AskedChart[];
}

function manifestOf(
  { node, id, first, earlier, moreKeys, mayBeChangedBy, settledKeys }: Resource,
  { caches }: Run,
): Manifest {
  const formerNames = [...new Set(earlier.map(({ name }) => name))].filter((name) => name !== id.name);
  const manifest = {
    node,
    ...(formerNames.length > 0 && { formerNames }),
    ...(moreKeys && { moreKeys }),
    ...(mayBeChangedBy && { mayBeChangedBy, settledKeys }),
  };
  return reused(first, keyOf(id), manifest, caches);
}

function checkRoot(context: BuildContext, folder: string, { edit }: KustomizeOptions): void {
  const kustomizations = kustomizationsOf(context);
  if (!edit && !kustomizations.byFolder.has(folder)) {
    const remedy = `Choose among ${listed(kustomizations.folders.map(shownFolder))}.`;
    fail(undefined, `${shownFolder(folder)} has no kustomization.`, { remedy });
  }
  kustomizations.checkSize(folder);
}

/** Runs `kustomize build` on a folder. */
export function buildFolder(context: BuildContext, folder: string, options: KustomizeOptions = {}): KustomizeResult {
  const run = new Run(context, options);
  let objects: readonly Resource[] = [];
  let gathered: Gathered | undefined;
  try {
    if (!options.objects) checkRoot(context, folder, options);
    const level = buildRoot(run, folder);
    objects = finish(level);
    gathered = level.gathered;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    run.findings.push(error.finding);
  }
  const manifests = objects.map((object) => manifestOf(object, run));
  const outcome = { run, folder, settings: run.settings, objects, manifests, gathered };
  return {
    manifests,
    findings: withoutRepeats(run.findings),
    caveats: withoutRepeats(run.caveats),
    failed: !gathered,
    systems: run.charts.length > 0 ? ['kustomize', 'helm'] : ['kustomize'],
    pathsTried: run.pathsTried,
    remoteCharts: run.remoteCharts,
    summarize: (containers) => summarizeBuild(outcome, containers),
  };
}
