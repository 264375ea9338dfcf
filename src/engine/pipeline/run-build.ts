import type { BuildContext, BuildResult } from '../builders/builder.ts';
import { readPlainFiles } from '../builders/plain/read-files.ts';
import type { ScenarioFile } from '../model/file-set.ts';
import type { Manifest } from '../model/manifest.ts';
import type { Build } from '../report.ts';
import { builderOf } from './find-builds.ts';

export interface Built extends BuildResult {
  /** Objects in files beside the build. They stand for what the cluster already holds. */
  readonly present: readonly Manifest[];
}

/** The files that belong to no builder. */
export function looseFilesOf(context: BuildContext): ScenarioFile[] {
  const owners = Array.from(context.builders.values(), (builder) => builder.owns(context));
  return [...context.files.files].flatMap(([path, file]) => (owners.some((owns) => owns(path)) ? [] : [file]));
}

export function runBuild(build: Build, context: BuildContext, looseFiles: readonly ScenarioFile[]): Built {
  const beside = readPlainFiles(build.builder === 'plain' ? [] : looseFiles, context, true);
  const result = builderOf(build, context).build(build, context, beside.manifests);
  // A failed build may have been about to use those files.
  if (result.failed) return { ...result, present: [] };
  return { ...result, present: beside.manifests, findings: [...result.findings, ...beside.findings] };
}
