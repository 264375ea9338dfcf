import { expect } from 'vitest';
import { applyFix, resolve } from '../../src/index.ts';

export const indent = (text, depth) => text.replace(/^(?=.)/gm, ' '.repeat(depth));

/** A Pod of seven lines, and then the container's own. */
export const pod = (container, image = 'example.com/app') => `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - name: app
      image: ${image}
${indent(container.replace(/^\n/, ''), 6)}
`;

export const configMap = (name, data) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata:\n${indent(data, 2)}\n`;

export const secret = (name, data, field = 'data') =>
  `apiVersion: v1\nkind: Secret\nmetadata: {name: ${name}}\n${field}:\n${indent(data, 2)}\n`;

export const service = (name, port, namespace = 'default') =>
  `apiVersion: v1\nkind: Service\nmetadata: {name: ${name}, namespace: ${namespace}}\nspec:\n  ports: [{port: ${port}}]\n`;

/** Resolves files, or the documents of one `app.yaml`, and gives short ways to ask about the first container. */
export function run(input, settings = {}) {
  const files = Array.isArray(input) ? { 'app.yaml': input.join('---\n') } : input;
  const report = resolve({ files, settings });
  expect(report.findings.filter(({ rule }) => rule === 'internal-error')).toEqual([]);
  const [container] = report.containers;
  const row = (name) => container.env.find((each) => each.name === name);
  const finding = (rule) => report.findings.find((each) => each.rule === rule);
  return {
    files,
    report,
    container,
    row,
    finding,
    value: (name) => row(name)?.value,
    warnings: report.findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule),
    /** The result after the first fix of a finding, or the one at `index`. */
    fixed: (rule, index = 0) => run(applyFix(files, finding(rule).fixes[index]), settings),
  };
}

/** A row's candidates, the winner first, as `layer file:line`. */
export const places = ({ winner, shadowed }) =>
  [winner, ...shadowed].map(({ layer, file, line }) => (file ? `${layer} ${file}:${line}` : layer));
