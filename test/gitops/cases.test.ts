import { expect, test } from 'vitest';
import { resolve } from '../../src/index.ts';
import { disagreements, loadCases, scenarioOf } from '../support/cases.ts';

const cases = loadCases('gitops');

/** The trap that a case shows, with a part of the line that its finding points at. */
const TRAPS = {
  'flux-parent-patch-replaces-child-patches': ['flux-list-replaced', 'patches:'],
  'flux-variables-not-inherited': ['flux-not-substituted', '${'],
  'flux-substitute-from-own-output': ['gitops-deploy-fails', 'name: vars'],
  'flux-unset-is-empty-2-8': ['flux-variable-unset', '${'],
  'flux-quoted-number-rejected': ['flux-quotes-dropped', '${PORT}'],
  'flux-value-is-read-as-yaml': ['flux-value-changed', '${MOTTO}'],
  'flux-dollar-escapes': ['flux-dollars-halved', '$$'],
  'helmrelease-substituted-values': ['flux-value-changed', '${VERSION}'],
  'helmrelease-second-target-path-loses': ['flux-target-path-loses', 'env.DB_PASSWORD'],
  'helmrelease-target-path-after-file-loses': ['flux-target-path-loses', 'targetPath'],
  'helmrelease-top-level-target-path-loses': ['flux-target-path-loses', 'targetPath'],
  'helmrelease-values-files-replace-defaults': ['flux-values-files-replace-defaults', 'valuesFiles'],
  'helmrelease-generated-values-hash-missed': ['flux-optional-skipped', 'web-values'],
  'helmrelease-optional-object-and-key': ['flux-optional-skipped', 'kind: ConfigMap'],
  'argo-values-object-hides-values': ['argo-values-hidden', 'values:'],
  'argo-source-file-replaces-parameters': ['argo-source-file-replaces-list', 'parameters:'],
  'appset-go-template-missing-key': ['argo-missing-parameter', '.level'],
  'helmcharts-merge-file-wins': ['values-inline-ignored', 'C: inline'],
  'helmcharts-additional-files-beat-inline': ['values-inline-ignored', 'C: inline'],
  'helmcharts-namespace-only-reaches-helm': ['chart-ignores-namespace', 'namespace:'],
};

test.each(cases.map((each) => [each.name, each]))('%s', (name, testCase) => {
  expect(disagreements(testCase)).toEqual([]);
  const { findings, containers } = resolve(scenarioOf(testCase));
  const isSound = testCase.expect.containers?.every(({ status }) => status === 'starts');
  if (isSound) expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  const [rule, text] = TRAPS[name] ?? [];
  const lines = findings
    .filter((each) => each.rule === rule)
    .map(({ file, line }) => testCase.files[file].split('\n')[line - 1]);
  if (rule) expect(lines.join('\n')).toContain(text);
  if (name.startsWith('helmcharts')) return;
  const { kustomizeRoot, ...settings } = testCase.settings;
  const unaided = resolve(scenarioOf({ ...testCase, settings }));
  expect(unaided.build.folder).toBe(kustomizeRoot);
  expect(unaided.containers.map(({ id }) => id)).toEqual(containers.map(({ id }) => id));
});
