import { applyAll } from '../api-server/apply.ts';
import { Store } from '../api-server/store.ts';
import type { ApiObject } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { toJson } from '../model/node.ts';
import { endRun } from '../read/cache.ts';
import type { JsonObject, Report } from '../report.ts';
import type { Scenario } from '../scenario.ts';
import { checkScenario } from './check-scenario.ts';
import { collectFindings } from './collect.ts';
import { type KustomizeStage, readFiles } from './read-files.ts';
import { runControllers, SYSTEM_TYPES } from './run-controllers.ts';
import { runPods } from './run-pods.ts';
import { surveySystems } from './survey-systems.ts';

const internalError = defineRule('internal-error', 'error', 'whyenv itself failed on this input.');

const objectsByReport = new WeakMap<Report, readonly ApiObject[]>();

/** The objects behind a report: those of the files, refused ones too, and those that controllers made. */
export const objectsOf = (report: Report): readonly ApiObject[] => objectsByReport.get(report) ?? [];

function withManifests(rest: Omit<Report, 'manifests'>, applied: readonly Manifest[]): Report {
  let manifests: JsonObject[] | undefined;
  return {
    ...rest,
    get manifests(): readonly JsonObject[] {
      manifests ??= applied
        .filter(({ unsent, fragment }) => !unsent && !fragment)
        .map(({ node }) => toJson(node) as JsonObject);
      return manifests;
    },
  };
}

function runStages(scenario: Scenario, kustomize: KustomizeStage | undefined): Report {
  const { files, settings, findings: refusals } = checkScenario(scenario);
  const input = readFiles(files, settings, kustomize);
  const applied = applyAll([...input.present, ...input.applied], SYSTEM_TYPES, settings);
  const stored = new Store(applied.objects, settings);
  const controlled = runControllers(applied.objects, stored);
  const objects = [...applied.objects, ...controlled.made];
  const pods = runPods(controlled, objects, files);
  const containers = pods.started.map(({ container }) => container);
  const built = input.build && kustomize?.summarizeBuild(input.build, containers);
  const survey = surveySystems(controlled.cluster);
  const general: Finding[] = [
    refusals,
    input.findings,
    applied.findings,
    controlled.findings,
    pods.findings,
    built?.findings ?? [],
    survey.findings,
  ].flat();
  const report = withManifests(
    {
      containers,
      findings: collectFindings(general, pods.started),
      systems: ['kubernetes', ...(built ? ['kustomize'] : []), ...survey.systems],
      ...(built && { kustomize: built.summary }),
    },
    input.applied,
  );
  objectsByReport.set(report, objects);
  return report;
}

/** `resolve`, with the kustomize stage handed in. The app loads that stage only for files that may need it. */
export function resolveWith(scenario: Scenario, kustomize?: KustomizeStage): Report {
  try {
    return runStages(scenario, kustomize);
  } catch (error) {
    const summary = `whyenv failed on this input: ${error instanceof Error ? error.message : String(error)}.`;
    const finding = internalError({ at: undefined, summary, remedy: 'Please report it, with a redacted link.' });
    return { containers: [], findings: [finding], manifests: [], systems: [] };
  } finally {
    endRun();
  }
}
