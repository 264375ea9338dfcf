// Inputs that are built to take time or memory. `refusal` is a part of the message for one that is past a limit.
import { times } from './generate.mjs';

const one = (text) => ({ 'app.yaml': text });
const HEAD = 'apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n';
const pod = (fields) => `${HEAD}spec:\n  containers:\n  - name: a\n    image: a\n${fields}`;
const env = (entries) =>
  pod(`    env:\n${entries.map(([name, value]) => `    - {name: ${name}, ${value}}\n`).join('')}`);
const doubling = (first, rounds = 60) =>
  env([['V0', first], ...times(rounds, (index) => [`V${index + 1}`, `value: "$(V${index})$(V${index})"`])]);
const configMap = (keys) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n${times(keys, (key) => `  K${key}: v\n`).join('')}---\n`;

const flux = (name, path, substitute) =>
  `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: ${name}, namespace: flux-system}\nspec:
  path: ${path}\n  targetNamespace: flux-system\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild: {substitute: {A: "${substitute}"}}\n`;
const substituted = (variable, text, kustomizations = 1) => ({
  'cluster/apps.yaml': times(kustomizations, (index) => flux(`k${index}`, 'apps', variable)).join('---\n'),
  'apps/app.yaml': env([['V', `value: "${text}"`]]),
});
const A = `\${A}`;

const chart = (template, values = '') => ({
  'c/Chart.yaml': 'apiVersion: v2\nname: c\nversion: 1.0.0\n',
  'c/values.yaml': values,
  'c/templates/a.yaml': template,
});
const withArguments = (args, refusal) => ({
  files: () => chart(pod('')),
  settings: { helmArgs: ['c', ...args] },
  refusal,
});
const kustomized = (fields, more) => ({
  'kustomization.yaml': `resources: [app.yaml]\n${fields}`,
  'app.yaml': pod(''),
  ...more,
});
const manyPods = (count) => times(count, (index) => pod('').replace('name: a}', `name: a${index}}`)).join('---\n');

export const HOSTILE = {
  'too much text': { files: () => one('#'.repeat(65 * 1024 * 1024)), refusal: '64 MiB' },
  'too many files': {
    files: () => Object.fromEntries(times(20_001, (index) => [`${index}.yaml`, ''])),
    refusal: '20,000 files',
  },
  'deep brackets': { files: () => one(`${HEAD}x: ${'['.repeat(1_000_000)}`), refusal: '200 levels' },
  'deep dashes': { files: () => one(`${HEAD}x:\n${'- '.repeat(1_000_000)}a`), refusal: '200 levels' },
  'a long document with a fault': { files: () => one(`${HEAD}x: [\n${'a, '.repeat(2_000_000)}`), refusal: '4 MiB' },
  'deep indentation': {
    files: () => one(HEAD + times(2000, (depth) => `${' '.repeat(depth)}x:\n`).join('')),
    refusal: '200 levels',
  },
  'deep JSON': { files: () => one('{"a":'.repeat(1_000_000)), refusal: '200 levels' },
  'aliases of aliases': {
    files: () =>
      one(
        `${HEAD}a0: &a0 x\n${times(40, (index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]\n`).join('')}`,
      ),
    refusal: '200,000 values',
  },
  'a $(VAR) that doubles': { files: () => one(doubling('value: x')), refusal: '2 MiB' },
  'an unknown part that doubles': {
    files: () => one(doubling('valueFrom: {fieldRef: {fieldPath: status.podIP}}')),
    refusal: '2 MiB',
  },
  'one ConfigMap under thousands of prefixes': {
    files: () =>
      one(
        configMap(20_000) +
          pod(
            `    envFrom:\n${times(5000, (index) => `    - {prefix: P${index}, configMapRef: {name: c}}\n`).join('')}`,
          ),
      ),
    refusal: 'candidates',
  },
  'one large ConfigMap in thousands of pods': {
    files: () =>
      one(
        configMap(20_000) +
          times(3000, (index) =>
            pod('    envFrom: [{configMapRef: {name: c}}]\n').replace('name: a}', `name: a${index}}`),
          ).join('---\n'),
      ),
    refusal: 'candidates',
  },
  'a $(VAR) that doubles in thousands of pods': {
    files: () =>
      one(times(2000, (index) => doubling('value: x', 20).replace('name: a}', `name: a${index}}`)).join('---\n')),
    refusal: '128 MiB',
  },
  'a Flux variable that doubles in each Kustomization': {
    files: () =>
      Object.fromEntries(
        times(60, (index) => [`k${index}/k.yaml`, flux(`k${index}`, `k${index + 1}`, index ? A + A : 'x')]),
      ),
    refusal: '8 MiB of substituted text',
  },
  'a Flux variable that replaces each of its letters with itself': {
    files: () => substituted('a'.repeat(100_000), `\${A//a/${A}}`),
    refusal: '8 MiB of substituted text',
  },
  'a long pattern against a long Flux variable': {
    files: () => substituted('a'.repeat(100_000), `\${A##${'*a'.repeat(10_000)}b}`),
    refusal: '8 MiB of substituted text',
  },
  'a large Flux variable in hundreds of Kustomizations': {
    files: () => substituted('a'.repeat(10_000), A.repeat(200), 300),
    refusal: '32 MiB of substituted text',
  },
  'a JSON patch that doubles an object': {
    files: () =>
      kustomized('patches: [{path: ops.yaml, target: {name: a}}]\n', {
        'ops.yaml': times(60, (index) => `- {op: copy, from: /spec, path: /spec/k${index}}\n`).join(''),
      }),
    refusal: 'steps',
  },
  'a thousand patches of a thousand objects': {
    files: () =>
      kustomized(`patches:\n${'- {path: p.yaml, target: {kind: Pod}}\n'.repeat(1000)}`, {
        'app.yaml': manyPods(1000),
        'p.yaml': env([['A', 'value: a']]),
      }),
    refusal: 'steps',
  },
  'a template that includes itself twice': {
    files: () =>
      chart(
        '{{ define "a" }}{{ if lt . 99 }}{{ include "a" (add1 .) }}{{ include "a" (add1 .) }}{{ end }}{{ end }}{{ include "a" 0 }}',
      ),
    refusal: 'steps',
  },
  'loops inside loops in a large chart': {
    files: () =>
      chart(`{{/*${'x'.repeat(2_000_000)}*/}}{{ range until 9999 }}{{ range until 9999 }}{{ . }}{{ end }}{{ end }}`),
    refusal: 'steps',
  },
  'a long or inside a loop': {
    files: () =>
      chart(
        `{{ range until 99999 }}{{ if or $ ${times(2000, (index) => `$.k${index}`).join(' ')} }}\na: b\n{{ end }}{{ end }}`,
      ),
    refusal: 'steps',
  },
  'loops inside loops in a template': {
    files: () => chart('{{ range until 9999 }}{{ range until 9999 }}{{ . }}{{ end }}{{ end }}'),
    refusal: 'steps',
  },
  'YAML that a template writes and reads without end': {
    files: () => chart('{{ range 999999 }}{{ $_ := toYaml $.Values | fromYaml }}{{ end }}', configMap(100)),
    refusal: 'steps',
  },
  'tpl on new text without end': {
    files: () => chart('{{ range 999999 }}{{ tpl (printf "{{ %d }}" .) $ }}{{ end }}'),
    refusal: 'steps',
  },
  'a text that doubles in a template': {
    files: () => chart('{{ $s := "x" }}{{ range until 99 }}{{ $s = print $s $s }}{{ end }}'),
    refusal: 'steps',
  },
  'a million unclosed actions': { files: () => chart('{{ '.repeat(1_000_000)) },
  'a --set with 100,000 dots': withArguments(['--set', `${'a.'.repeat(100_000)}a=1`]),
  'a --set with 25,000 keys': withArguments(['--set', times(25_000, (index) => `k${index}=1`).join()]),
  'a --set with long lists inside one another': withArguments(['--set', `a${'[65000]'.repeat(99)}=1`], 'list items'),
  'a --set of a megabyte': withArguments(['--set', `a=${'x'.repeat(2 ** 20)}`], '256 KiB'),
  'a helm command with 999 flags': withArguments(times(999, (index) => `--set=k${index}=1`)),
  'a helm command with 20,000 flags': withArguments(Array(20_000).fill('--set=k=1'), '1,000 arguments'),
  '100,000 Flux defaults inside one another': { files: () => substituted('x', `\${B:=`.repeat(100_000)) },
  '100,000 unset Flux variables': {
    files: () => substituted('x', times(100_000, (index) => `\${B${index}}`).join('')),
  },
  'a million unclosed references': { files: () => one(env([['A', `value: "${'$('.repeat(1_000_000)}"`]])) },
  'references to 20,000 later entries': {
    files: () => one(env(times(20_000, (index) => [`V${index}`, `value: "$(V${index + 1}) $(NO${index}) \${V0}"`]))),
  },
  'one name 20,000 times': { files: () => one(env(times(20_000, () => ['A', 'value: $(A)']))) },
  'one key 50,000 times': { files: () => one(HEAD + 'x: 1\n'.repeat(50_000)) },
  'one object 10,000 times': {
    files: () =>
      one(
        times(10_000, (index) => `${configMap(1).replace(': v\n', `: v${index}\n`)}`).join('') +
          pod('    envFrom: [{configMapRef: {name: c}}]\n'),
      ),
  },
  '3 MB of faults': { files: () => one(`${HEAD}${'a: b: ]\n'.repeat(400_000)}`) },
  'a million empty documents': { files: () => one('---\n'.repeat(1_000_000)) },
  '100,000 broken documents': { files: () => one(times(100_000, (index) => `a: [${index}\n---\n`).join('')) },
  'one line of 20 MB': { files: () => one(env([['A', `value: "${'x '.repeat(10_000_000)}"`]])) },
  '3 MB of spaces': { files: () => one(`${HEAD}x: [${' '.repeat(3_000_000)}\n`) },
  'a Secret and a document that are all white space': {
    files: () =>
      one(
        `apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a b: "x${' '.repeat(1_000_000)}y"}\n---\n${'\n'.repeat(1_000_000)}a: b\n`,
      ),
  },
  '5 MB of empty lines': { files: () => one(`${HEAD}x: "${'\n'.repeat(5_000_000)}  "\n`) },
};
