import { indent } from '../support/manifests.ts';

/** A Pod, or an object of another type, whose container's own lines begin at line 8. */
export const app = (container, type = 'v1 Pod') => `apiVersion: ${type.split(' ')[0]}
kind: ${type.split(' ')[1]}
metadata: {name: web}
spec:
  containers:
    - name: app
      image: example.com/app
${indent(container.replace(/^\n/, ''), 6)}
`;

/** A base with `app.yaml`, and the overlay `prod`. The overlay's own lines begin at line 2. */
export const overlay = (base, fields, more = {}, baseFields = '') => ({
  'base/kustomization.yaml': `resources: [app.yaml]\n${baseFields}`,
  'base/app.yaml': base,
  'prod/kustomization.yaml': `resources: [../base]\n${fields}`,
  ...more,
});

export const patched = (base, patch, baseFields = '') =>
  overlay(base, 'patches: [{path: patch.yaml}]\n', { 'prod/patch.yaml': patch }, baseFields);

export const jsonPatched = (base, operations, baseFields = '') =>
  overlay(base, 'patches: [{path: ops.yaml, target: {name: web}}]\n', { 'prod/ops.yaml': operations }, baseFields);

export const FROM_CFG = 'envFrom: [{configMapRef: {name: cfg}}]';

/** One kustomization whose Pod gets every key of `app.env`. */
export const withEnvFile = (text, kind = 'configMap') => ({
  'kustomization.yaml': `resources: [app.yaml]\n${kind}Generator:\n- name: cfg\n  envs: [app.env]\n`,
  'app.yaml': app(`envFrom: [{${kind}Ref: {name: cfg}}]`),
  'app.env': text,
});

/** Candidates as `fate value file:line`. */
export const story = (candidates) =>
  candidates.map(({ fate, value, file, line }) => `${fate} ${value} ${file}:${line}`);

export const storyOf = ({ winner, shadowed }) => story([winner, ...shadowed]);
