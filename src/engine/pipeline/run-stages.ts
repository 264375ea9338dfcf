import { applyAll } from '../api-server/apply.ts';
import { Store } from '../api-server/store.ts';
import type { BuildContext } from '../builders/builder.ts';
import { unfollowedFindings } from '../controllers/unmodelled.ts';
import type { Finding } from '../model/finding.ts';
import { toJson } from '../model/node.ts';
import type { Build, ClusterObjects, JsonObject, Report } from '../report.ts';
import type { Files } from '../scenario.ts';
import { applySecrecy, withSecrecy } from '../secrecy/apply.ts';
import { collectCaveats } from './caveats.ts';
import { fittedToCharts } from './chart-fixes.ts';
import { collectFindings } from './collect.ts';
import { describeObjects } from './describe-objects.ts';
import { inputsOf } from './find-builds.ts';
import { runBuild } from './run-build.ts';
import { runControllers, SYSTEM_TYPES } from './run-controllers.ts';
import { runPods } from './run-pods.ts';
import { surveySystems } from './survey-systems.ts';

/** What all builds of one scenario have in common. */
export interface Repository {
  readonly files: Files;
  readonly builds: readonly Build[];
  /** About the scenario's form. */
  readonly findings: readonly Finding[];
}

/** Adds the fields that few callers read, and that are put together when first read. */
function withLists(
  rest: Omit<Report, 'manifests' | 'objects'>,
  listManifests: () => JsonObject[],
  listObjects: () => ClusterObjects,
): Report {
  let manifests: JsonObject[] | undefined;
  let objects: ClusterObjects | undefined;
  return {
    ...rest,
    get manifests(): readonly JsonObject[] {
      manifests ??= listManifests();
      return manifests;
    },
    get objects(): ClusterObjects {
      objects ??= listObjects();
      return objects;
    },
  };
}

/** Takes one build from its files to its report. */
export function runStages(build: Build, repository: Repository, context: BuildContext): Report {
  const built = runBuild(build, context);
  const types = new Map([...SYSTEM_TYPES, ...(built.types ?? []).map((type) => [type, false] as const)]);
  const applied = applyAll(
    [...built.present, ...built.manifests],
    types,
    context.settings,
    context.caches,
    built.present.length,
  );
  const controlled = runControllers(applied.objects, new Store(applied.objects, context));
  const objects = [...applied.objects, ...controlled.made];
  const pods = runPods(controlled, objects, repository.files);
  const containers = pods.started.map(({ container }) => container);
  const summary = built.summarize?.(containers);
  const survey = surveySystems(controlled.cluster);
  const general: Finding[] = [
    repository.findings,
    built.findings,
    applied.findings,
    controlled.findings,
    pods.findings,
    summary?.findings ?? [],
    summary?.report.gitops?.deployers.length ? [] : unfollowedFindings(applied.objects),
    survey.findings,
  ].flat();
  const findings = fittedToCharts(collectFindings(general, pods.started), summary?.report.helm);
  const { secrecy, answers } = applySecrecy(
    {
      ...collectCaveats([...built.caveats, ...(summary?.caveats ?? [])], findings, containers),
      findings,
      ...summary?.report,
    },
    { ...context, files: repository.files, inputs: inputsOf(context), objects },
  );
  const report = withLists(
    {
      systems: ['kubernetes', ...built.systems, ...survey.systems],
      builds: repository.builds,
      build,
      failed: built.failed,
      ...summary?.report,
      ...answers,
    },
    () =>
      built.manifests.flatMap(({ node, unsent, fragment }) => (unsent || fragment ? [] : [toJson(node) as JsonObject])),
    () => describeObjects(objects, answers, repository.files),
  );
  return withSecrecy(report, secrecy);
}
