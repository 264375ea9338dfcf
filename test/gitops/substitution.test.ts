import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { envsubst } from '../../src/engine/builders/gitops/flux/envsubst.ts';
import { BadSubstitution, isDefaultOperator } from '../../src/engine/builders/gitops/flux/envsubst-syntax.ts';
import { applyFix, resolve } from '../../src/index.ts';
import { edit, seeded } from '../support/mutate.ts';
import { chart, configMap, filesOf, helmRelease, kustomization, open, pod, secret } from './repository.ts';

const substituting = (postBuild, objects, beside = []) => ({
  'cluster/apps.yaml': [kustomization('apps', './apps', { postBuild }), ...beside],
  'apps/app.yaml': objects,
});

test('envsubst agrees with the real package, strict and not', () => {
  const { variables, cases } = JSON.parse(readFileSync(new URL('envsubst.json', import.meta.url), 'utf8'));
  const run = (text) => {
    let isAllSet = true;
    try {
      const result = envsubst(
        text,
        ({ name, operator }) => {
          isAllSet &&= name in variables || isDefaultOperator(operator);
          return variables[name];
        },
        () => {},
      );
      return [text, result, isAllSet];
    } catch (error) {
      if (!(error instanceof BadSubstitution)) throw error;
      return [text, null, false];
    }
  };
  expect(cases.map(([text]) => run(text))).toEqual(cases);
});

describe('origins', () => {
  const from = { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }], substitute: { STAGE: 'prod' } };
  const vars = configMap('vars', { STAGE: 'dev', DOMAIN: 'example.com' });

  test('a whole value is the line that supplies it, over the one that it overrides', () => {
    const { row, textAt } = open(substituting(from, pod('web', { S: '${STAGE}', PLAIN: 'x' }), [vars]));
    expect(textAt(row('S').winner)).toBe('cluster/apps.yaml: STAGE: prod');
    expect(row('S').shadowed.map(textAt)).toEqual(['cluster/apps.yaml: STAGE: dev']);
    expect(textAt(row('PLAIN').winner)).toBe('apps/app.yaml: value: x');
  });

  test('a composed value is its own line, with each variable as an input', () => {
    const { row, textAt } = open(substituting(from, pod('web', { URL: '${STAGE}.${DOMAIN}' }), [vars]));
    expect(textAt(row('URL').winner)).toBe('apps/app.yaml: value: ${STAGE}.${DOMAIN}');
    expect(row('URL').winner.inputs.map(textAt)).toEqual(
      expect.arrayContaining(['cluster/apps.yaml: STAGE: prod', 'cluster/apps.yaml: DOMAIN: example.com']),
    );
  });

  test('a variable is traced through a values file in a ConfigMap and through the chart', () => {
    const { row, textAt } = open({
      ...substituting(from, helmRelease('web', { valuesFrom: [{ kind: 'ConfigMap', name: 'values' }] }), [vars]),
      'apps/kustomization.yaml': {
        namespace: 'shop',
        resources: ['app.yaml'],
        configMapGenerator: [{ name: 'values', files: ['values.yaml'], options: { disableNameSuffixHash: true } }],
      },
      'apps/values.yaml': { env: { OTHER: 'example.com', URL: 'https://${DOMAIN}' } },
      ...chart(),
    });
    expect(textAt(row('URL').winner)).toBe('apps/values.yaml: URL: https://${DOMAIN}');
    expect(row('URL').winner.inputs.map(textAt)).toContain('cluster/apps.yaml: DOMAIN: example.com');
    expect((row('OTHER').winner.inputs ?? []).map(textAt)).not.toContain('cluster/apps.yaml: DOMAIN: example.com');
  });

  test('what a Secret supplies is secret, also through a child’s patch', () => {
    const patch =
      'kind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: app\n    env:\n    - name: DB\n      value: pg://${WORD}@db\n    - name: MODE\n      value: fast\n';
    const child = kustomization('child', './child', { patches: [{ target: { kind: 'Pod' }, patch }] });
    const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'vars' }] };
    const { row, textAt } = open({
      ...substituting(postBuild, child, [secret('vars', { WORD: 'sesame' })]),
      'child/pod.yaml': pod('web'),
    });
    expect([row('DB').value, row('DB').secret, row('MODE').secret]).toEqual(['pg://sesame@db', true, undefined]);
    expect(row('DB').winner.inputs.map(textAt)).toContain('cluster/apps.yaml: WORD: sesame');
  });

  test('changing a variable’s line changes just the values that name it', () => {
    const names = ['A', 'B', 'C', 'D'];
    const form = fc
      .tuple(fc.constantFrom(...names), fc.constantFrom('', ':=none', '^^', '//-/_'))
      .map(([name, operator]) => `\${${name}${operator}}`);
    const value = fc
      .array(fc.oneof(form, fc.constantFrom('x', '.', '$${A}', '$B')), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.join(''));
    fc.assert(
      fc.property(fc.array(value, { minLength: 1, maxLength: 4 }), fc.constantFrom(...names), (values, changed) => {
        const run = (suffix) => {
          const data = Object.fromEntries(names.map((name) => [name, `of-${name}${name === changed ? suffix : ''}`]));
          const postBuild = { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }], substitute: { D: data.D } };
          const env = Object.fromEntries(values.map((each, index) => [`V${index}`, each]));
          return open(substituting(postBuild, pod('web', env), [configMap('vars', { ...data, D: 'weaker' })]));
        };
        const [before, after] = [run(''), run('-new')];
        for (const name of Object.keys(before.env())) {
          const { winner } = before.row(name);
          const namesIt = [winner, ...(winner.inputs ?? [])].some((place) =>
            before.textAt(place).endsWith(`${changed}: of-${changed}`),
          );
          expect(namesIt).toBe(before.env()[name] !== after.env()[name]);
        }
      }),
      seeded(40),
    );
  });
});

describe('a variable that is not set', () => {
  const files = filesOf('flux-postbuild-empties');

  test.each([
    ['2.9.0', 'error'],
    ['2.8.0', 'warning'],
  ])('is named at its line in Flux %s', (flux, severity) => {
    const { env, finding } = open(files, { flux });
    expect(env().EXPORT_TAGS).toBe('cluster=north,tenant=');
    expect(finding('flux-variable-unset')).toMatchObject({
      severity,
      file: 'apps/app.yaml',
      line: 20,
      variable: 'EXPORT_TAGS',
    });
  });

  test('is mended by its fix', () => {
    const mended = applyFix(files, open(files).finding('flux-variable-unset').fixes[0]);
    expect(open(mended).env().EXPORT_TAGS).toBe('cluster=north,tenant=${TENANT}');
  });

  test('stops all of its Kustomization and what that leads to, and no other', () => {
    const { statuses, problems } = open({
      ...substituting(
        { substitute: { A: 'a' } },
        [pod('web', { X: '${B}' }), pod('neighbour'), helmRelease('release')],
        [kustomization('other', './other')],
      ),
      'other/pod.yaml': pod('other'),
      ...chart(),
    });
    expect(statuses).toEqual({
      'shop/web': 'rejected',
      'shop/neighbour': 'rejected',
      'shop/release': 'rejected',
      'shop/other': 'starts',
    });
    expect(problems).toEqual(['flux-variable-unset']);
  });

  test('is unknown, in a field of any type, where its Secret is not among the files', () => {
    const web = pod('web', { URL: 'a.${DOMAIN}', D: '${D:=x}' }, { ports: [{ containerPort: '${PORT}' }] });
    const { env, statuses, problems, container } = open(
      substituting({ substituteFrom: [{ kind: 'Secret', name: 'vars' }] }, web),
    );
    expect(env()).toEqual({ URL: 'a.⟦?⟧', D: '⟦?⟧' });
    expect([statuses, problems]).toEqual([{ 'shop/web': 'starts' }, ['flux-source-not-provided']]);
    expect(container().caveats[0].message).toContain('Secret vars');
  });

  test('is unknown where an ExternalSecret lists it, and unset where that does not', () => {
    const external = {
      apiVersion: 'external-secrets.io/v1',
      kind: 'ExternalSecret',
      metadata: { name: 'vars', namespace: 'flux-system' },
      spec: { data: [{ secretKey: 'A' }] },
    };
    const { env, problems } = open(
      substituting({ substituteFrom: [{ kind: 'Secret', name: 'vars' }] }, pod('web', { A: '${A}', B: '${B:=b}' }), [
        external,
      ]),
      { complete: true },
    );
    expect([env(), problems]).toEqual([{ A: '⟦?⟧', B: 'b' }, []]);
  });
});

test.each([
  ['${V-x}', 'flux-bad-substitution'],
  ['${a.b}', 'flux-bad-substitution'],
  ['${{ x }}', 'flux-bad-substitution'],
  ['${COLON}', 'flux-bad-substitution'],
  ['${YES}', 'flux-quotes-dropped'],
])('%s is refused, with %s', (text, rule) => {
  const { statuses, problems } = open(
    substituting({ substitute: { COLON: 'a: b', YES: 'yes' } }, pod('web', { V: text })),
  );
  expect(statuses['shop/web']).toBe('rejected');
  expect(problems).toContain(rule);
});

test.each([
  ['2.9.0', false, 'starts'],
  ['2.8.0', true, 'rejected'],
])('in Flux %s, with the feature gate %s, a pod with an unset variable: %s', (flux, gate, status) => {
  const patch = `- {op: add, path: /spec/template/spec/containers/0/args/-, value: --feature-gates=StrictPostBuildSubstitutions=${gate}}`;
  const instance = {
    apiVersion: 'fluxcd.controlplane.io/v1',
    kind: 'FluxInstance',
    metadata: { name: 'flux', namespace: 'flux-system' },
    spec: { kustomize: { patches: [{ patch }] } },
  };
  const { statuses, finding } = open(substituting({ substitute: { A: 'a' } }, pod('web', { V: '${B}' }), [instance]), {
    flux,
  });
  expect(statuses['shop/web']).toBe(status);
  expect(finding('flux-variable-unset').summary).toContain('feature gate');
});

test('an empty variable leaves a null in a ConfigMap, which server-side apply keeps as an empty text', () => {
  const objects = [
    pod('web', {}, { envFrom: [{ configMapRef: { name: 'c' } }] }),
    configMap('c', { V: '${E}' }, 'shop'),
  ];
  const { env, problems } = open(substituting({ substitute: { E: '' } }, objects));
  expect([env(), problems]).toEqual([{ V: '' }, []]);
});

test('keys, blocks and stringData are substituted, and base64 and exempt objects are not', () => {
  const exempt = pod('exempt', { V: '${A}' });
  exempt.metadata.labels = { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' };
  const mixed = {
    ...secret('s', { TEXT: '${A}', 'KEY_${A}': 'k', BLOCK: 'a: ${HASH}\nb\n' }, 'shop'),
    data: { ENCODED: btoa('${A}') },
  };
  const { env } = open(
    substituting({ substitute: { A: 'a', HASH: 'x #y' } }, [
      pod('web', {}, { envFrom: [{ secretRef: { name: 's' } }] }),
      mixed,
      exempt,
    ]),
  );
  expect(env('web')).toEqual({ TEXT: 'a', KEY_a: 'k', BLOCK: 'a: x #y\nb\n', ENCODED: '${A}' });
  expect(env('exempt')).toEqual({ V: '${A}' });
});

test('no slip of the keyboard makes the engine fail or point outside the files', () => {
  const { files } = open({
    ...substituting(
      { substituteFrom: [{ kind: 'ConfigMap', name: 'vars' }], substitute: { B: 'b' } },
      [
        pod('web', { V: '${A:=${B}}-${A//a/b}-$${C}-${A:1:2}' }),
        helmRelease('h', { values: { env: { X: '${A%%.*}' } } }),
      ],
      [configMap('vars', { A: 'a.b' })],
    ),
    ...chart(),
  });
  fc.assert(
    fc.property(
      fc.constantFrom('cluster/apps.yaml', 'apps/app.yaml'),
      fc.array(edit, { minLength: 1, maxLength: 3 }),
      (path, edits) => {
        const edited = { ...files, [path]: edits.reduce((text, each) => each(text), files[path]) };
        const { findings } = resolve({ files: edited });
        expect(
          findings.filter(
            ({ rule, file, line }) =>
              rule === 'internal-error' || (file && !(line <= edited[file]?.split('\n').length)),
          ),
        ).toEqual([]);
      },
    ),
    seeded(120),
  );
});
