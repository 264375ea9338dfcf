import type { BuildContext, BuildResult } from '../builders/builder.ts';
import { layoutOf } from '../builders/plain/layout.ts';
import { liveCaveats, readLiveFiles } from '../builders/plain/live-files.ts';
import { readPlainFiles } from '../builders/plain/read-files.ts';
import { READING } from '../model/live.ts';
import type { Manifest } from '../model/manifest.ts';
import type { Build } from '../report.ts';
import { builderOf } from './find-builds.ts';

export interface Built extends BuildResult {
  /** Objects in files beside the build. They stand for what the cluster already holds. */
  readonly present: readonly Manifest[];
}

function runBeside(build: Build, context: BuildContext, live: readonly Manifest[]): Built {
  const layout = layoutOf(context);
  const files = layout.beside(build);
  const all = readPlainFiles(files, context, true);
  const result = builderOf(build, context).build(build, context, [...live, ...all.manifests]);
  // A failed build may have been about to use those files.
  if (result.failed || files.length === 0) return { ...result, present: [] };
  const copies = layout.copiesOf(result.manifests);
  const others = files.filter((file) => !copies.has(file));
  const beside = others.length < files.length ? readPlainFiles(others, context, true) : all;
  return { ...result, present: beside.manifests, findings: [...result.findings, ...beside.findings] };
}

export function runBuild(build: Build, context: BuildContext): Built {
  const live = readLiveFiles(layoutOf(context).live, context);
  const built = runBeside(build, context, live.manifests);
  if (built.failed || live.manifests.length + live.findings.length === 0) return built;
  return {
    ...built,
    present: [...live.manifests, ...built.present],
    findings: [...built.findings, ...live.findings],
    types: [...(built.types ?? []), READING.type],
    summarize(containers) {
      const summary = built.summarize?.(containers) ?? { findings: [], report: {} };
      return { ...summary, caveats: [...(summary.caveats ?? []), ...liveCaveats(live.manifests, containers)] };
    },
  };
}
