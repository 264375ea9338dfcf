import type { BuildContext, BuildResult } from '../builders/builder.ts';
import { layoutOf } from '../builders/plain/layout.ts';
import { readPlainFiles } from '../builders/plain/read-files.ts';
import type { Manifest } from '../model/manifest.ts';
import type { Build } from '../report.ts';
import { builderOf } from './find-builds.ts';

export interface Built extends BuildResult {
  /** Objects in files beside the build. They stand for what the cluster already holds. */
  readonly present: readonly Manifest[];
}

export function runBuild(build: Build, context: BuildContext): Built {
  const layout = layoutOf(context);
  const files = layout.beside(build);
  const all = readPlainFiles(files, context, true);
  const result = builderOf(build, context).build(build, context, all.manifests);
  // A failed build may have been about to use those files.
  if (result.failed || files.length === 0) return { ...result, present: [] };
  const copies = layout.copiesOf(result.manifests);
  const others = files.filter((file) => !copies.has(file));
  const beside = others.length < files.length ? readPlainFiles(others, context, true) : all;
  return { ...result, present: beside.manifests, findings: [...result.findings, ...beside.findings] };
}
