import { applyAll } from './api-server/apply.ts';
import { Store } from './api-server/store.ts';
import { summarizeBuild } from './kustomize/index.ts';
import type { ApiObject } from './model/cluster.ts';
import { defineRule, type Finding } from './model/finding.ts';
import type { Manifest } from './model/manifest.ts';
import { toJson } from './model/node.ts';
import { checkScenario } from './pipeline/check-scenario.ts';
import { collectFindings } from './pipeline/collect.ts';
import { readFiles } from './pipeline/read-files.ts';
import { runControllers, SYSTEM_TYPES } from './pipeline/run-controllers.ts';
import { runPods } from './pipeline/run-pods.ts';
import { surveySystems } from './pipeline/survey-systems.ts';
import { endRun } from './read/cache.ts';
import type { JsonObject, Report } from './report.ts';
import type { Scenario } from './scenario.ts';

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

function runStages(scenario: Scenario): Report {
  const { files, settings, findings: refusals } = checkScenario(scenario);
  const input = readFiles(files, settings);
  const applied = applyAll([...input.present, ...input.applied], SYSTEM_TYPES, settings);
  const stored = new Store(applied.objects, settings);
  const controlled = runControllers(applied.objects, stored);
  const objects = [...applied.objects, ...controlled.made];
  const pods = runPods(controlled, objects, files);
  const containers = pods.started.map(({ container }) => container);
  const built = input.build && summarizeBuild(input.build, containers);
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

/** Works out every container's environment. It is pure, and bad input gives findings, not exceptions. */
export function resolve(scenario: Scenario): Report {
  try {
    return runStages(scenario);
  } catch (error) {
    const summary = `whyenv failed on this input: ${error instanceof Error ? error.message : String(error)}.`;
    const finding = internalError({ at: undefined, summary, remedy: 'Please report it, with a redacted link.' });
    return { containers: [], findings: [finding], manifests: [], systems: [] };
  } finally {
    endRun();
  }
}
