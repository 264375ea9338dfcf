import { applyAll } from '../api-server/apply.ts';
import { Store } from '../api-server/store.ts';
import type { BuildContext } from '../builders/builder.ts';
import { unfollowedFindings } from '../controllers/unmodelled.ts';
import type { ApiObject } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import { isOutput } from '../model/manifest.ts';
import { toJson } from '../model/node.ts';
import type { Build, BuildFindings, ClusterObjects, JsonObject, Report } from '../report.ts';
import type { Files } from '../scenario.ts';
import { type Answers, applySecrecy, withSecrecy } from '../secrecy/apply.ts';
import { collectCaveats } from './caveats.ts';
import { fittedToCharts } from './chart-fixes.ts';
import { collectFindings } from './collect.ts';
import { describeObjects } from './describe-objects.ts';
import { inputsOf } from './find-builds.ts';
import { type Built, runBuild } from './run-build.ts';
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

/** One build before it is decided what is secret. */
interface Ran {
  readonly built: Built;
  readonly objects: readonly ApiObject[];
  readonly systems: Report['systems'];
  readonly answers: Omit<Answers, 'containers'> & Partial<Report>;
  /** How many containers there are. */
  readonly count: number;
  containers(): Report['containers'];
}

function run(build: Build, repository: Repository, context: BuildContext): Ran {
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
  const summary = built.summarize?.(pods.started.map(({ container }) => container()));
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
  const { caveats, containers } = collectCaveats(
    [...built.caveats, ...(summary?.caveats ?? [])],
    findings,
    pods.started,
  );
  const systems = ['kubernetes', ...built.systems, ...survey.systems];
  return {
    built,
    objects,
    systems,
    count: pods.started.length,
    containers,
    answers: { caveats, findings, ...summary?.report },
  };
}

const secured = (
  { answers, containers, objects }: Ran,
  { files }: Repository,
  context: BuildContext,
): ReturnType<typeof applySecrecy> =>
  applySecrecy({ ...answers, containers: containers() }, { ...context, files, inputs: inputsOf(context), objects });

/** Takes one build from its files to its report. */
export function runStages(build: Build, repository: Repository, context: BuildContext): Report {
  const ran = run(build, repository, context);
  const { built, objects, systems } = ran;
  const { secrecy, answers } = secured(ran, repository, context);
  const report = withLists(
    { systems, builds: repository.builds, build, failed: built.failed, ...ran.answers, ...answers },
    () => built.manifests.filter(isOutput).map(({ node }) => toJson(node) as JsonObject),
    () => describeObjects(objects, answers, repository.files),
  );
  return withSecrecy(report, secrecy);
}

/** Takes one build to its findings. No value is handed out, so secrets are looked for only if there is a message to clean. */
export function checkStages(build: Build, repository: Repository, context: BuildContext): BuildFindings {
  const ran = run(build, repository, context);
  const { kustomize } = ran.answers;
  const isSilent = ran.answers.findings.length + ran.answers.caveats.length === 0;
  const { findings, caveats } = isSilent ? ran.answers : secured(ran, repository, context).answers;
  return { build, kustomize, failed: ran.built.failed, findings, caveats, containers: { length: ran.count } };
}
