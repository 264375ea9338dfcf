import { describe, expect, test } from 'vitest';
import { configMap, run, secret, service } from '../support/manifests.ts';
import { app, FROM_CFG, jsonPatched, overlay, patched, withEnvFile } from './trees.ts';

const GENERATOR = 'configMapGenerator: [{name: cfg, literals: [A=1]}]\n';

describe('a patch that lifts an entry above its reference', () => {
  const base = app(
    'env:\n  - {name: ZONE, value: eu}\n  - {name: NODE, value: n.$(ZONE)}\n  - {name: URL, value: old}',
  );

  test.each([
    ['block', 'env:\n  - name: URL\n    value: $(NODE)/x'],
    ['flow', 'env: [{name: URL, value: $(NODE)/x}]'],
  ])('is named once, and its fix in a %s list brings along all that it needs', (_, patch) => {
    const result = run(patched(base, app(patch)));
    expect(result.warnings).toEqual(['patch-lifts-reference']);
    expect(result.finding('patch-lifts-reference')).toMatchObject({ variable: 'URL', file: 'prod/patch.yaml' });
    expect(result.finding('patch-lifts-reference').summary).toMatch(/3\.8\.5.*URL, ZONE, NODE/);
    const fixed = result.fixed('patch-lifts-reference');
    expect([fixed.value('URL'), fixed.warnings]).toEqual(['n.eu/x', []]);
  });

  test('is no finding in a release that keeps the order', () => {
    const files = {
      'kustomization.yaml': 'resources: [app.yaml]\npatches: [patch.yaml]\n',
      'app.yaml': base,
      'patch.yaml': app('env: [{name: URL, value: $(NODE)}]'),
    };
    const { value, warnings } = run(files, { kustomize: '2.0.3' });
    expect([value('URL'), warnings]).toEqual(['n.eu', []]);
  });

  test('is no finding where a later patch mends it', () => {
    const patches = [app('env: [{name: URL, value: $(ZONE)}]'), app('env: [{name: ZONE}]')].join('---\n');
    expect(run(patched(base, patches)).warnings).toEqual([]);
  });
});

describe('a list that is replaced whole', () => {
  const extra = (list) => `${app(list)}---\n${configMap('extra', 'B: b')}`;

  test('envFrom names the source that is lost, and the fix keeps it', () => {
    const result = run(patched(extra(FROM_CFG), app('envFrom:\n  - configMapRef:\n      name: extra'), GENERATOR));
    expect(result.finding('patch-replaces-envfrom').summary).toContain('removes ConfigMap cfg: a patch never merges');
    const fixed = result.fixed('patch-replaces-envfrom');
    expect([fixed.value('A'), fixed.value('B'), fixed.warnings]).toEqual(['1', 'b', []]);
  });

  test('is no finding where the patch repeats the source, or replaces it in so many words', () => {
    const both = app('envFrom: [{configMapRef: {name: cfg}}, {configMapRef: {name: extra}}]');
    expect(run(patched(extra(FROM_CFG), both, GENERATOR)).warnings).toEqual([]);
    const replace = '- {op: replace, path: /spec/containers/0/envFrom, value: []}\n';
    expect(run(jsonPatched(app(FROM_CFG), replace, GENERATOR)).warnings).toEqual([]);
  });

  test('in a custom kind names the variables, which stay in the table as removed', () => {
    const rollout = (env) =>
      `apiVersion: argoproj.io/v1alpha1\nkind: Rollout\nmetadata: {name: web}\nspec:\n  template:\n    spec:\n      containers: [{name: app, image: a, env: [${env}]}]\n`;
    const { finding, container } = run(patched(rollout('{name: POD_NAME, value: x}'), rollout('{name: B}')));
    expect(finding('patch-replaces-list').summary).toContain(
      'removes POD_NAME: kustomize has no merge key for this kind',
    );
    expect(container.unset).toMatchObject([
      { name: 'POD_NAME', candidates: [{ fate: 'removed', cause: { file: 'prod/patch.yaml', line: 7 } }] },
    ]);
  });
});

test.each([
  ['a name that the object has twice', '[{name: A}, {name: A, value: b}]', '[{name: A, value: c}]'],
  ['$patch: replace in an entry', '[{name: A, value: b}]', '[{name: A, value: c, $patch: replace}]'],
])('a patch entry that is lost to %s is reported', (_, base, patch) => {
  const { value, warnings } = run(patched(app(`env: ${base}`), app(`env: ${patch}`)));
  expect([value('A'), warnings]).toEqual(['b', ['patch-entry-ignored']]);
});

test('a target that selects nothing gets a note', () => {
  const files = overlay(app('tty: true'), 'patches:\n- path: p.yaml\n  target: {name: wbe}\n', {
    'prod/p.yaml': app('tty: false'),
  });
  expect(run(files).finding('patch-matches-nothing')).toMatchObject({ severity: 'info', line: 4 });
});

describe('a reference that is left without its hash', () => {
  test('in a custom kind comes with a configuration that mends it', () => {
    const files = overlay(app(FROM_CFG, 'example.com/v1 App'), GENERATOR);
    const { remedy, line } = run(files).finding('reference-not-renamed');
    expect(line).toBe(8);
    files['prod/kustomization.yaml'] += 'configurations: [config.yaml]\n';
    const mended = run({ ...files, 'prod/config.yaml': /nameReference.*\]/.exec(remedy)[0] });
    expect(mended.finding('reference-not-renamed')).toBeUndefined();
    expect(JSON.stringify(mended.report.manifests[1])).toContain('cfg-89g4tffbfk');
  });

  test('in another namespace names both namespaces', () => {
    const { finding } = run(overlay(app(FROM_CFG), GENERATOR, {}, 'namespace: shop\n'));
    expect(finding('reference-not-renamed').summary).toContain('namespace default, and this Pod in shop');
  });
});

describe('an env file', () => {
  test.each([
    ['env-file-quotes', 'A="x y"', '"x y"', 'x y'],
    ['env-file-export', 'export A=x', undefined, 'x'],
    ['env-file-comment', 'A=x  # why', 'x  # why', 'x'],
    ['env-file-spaces', 'A = x', undefined, 'x'],
    ['env-file-spaces', 'A=x ', 'x ', 'x'],
  ])('%s: %s is fixed in place', (rule, line, before, after) => {
    const result = run(withEnvFile(`\uFEFF# note\r\n${line}\r\nB=1\r\n`));
    expect(result.finding(rule)).toMatchObject({ severity: 'warning', file: 'app.env', line: 2 });
    expect(result.value('A')).toBe(before);
    const fixed = result.fixed(rule);
    expect([fixed.files['app.env'], fixed.warnings]).toEqual([`\uFEFF# note\r\nA=${after}\r\nB=1\r\n`, []]);
  });

  test('quotes that reach no container are only a note', () => {
    const files = { ...withEnvFile('A="x"\n'), 'app.yaml': app('tty: true') };
    expect(run(files).finding('env-file-quotes').severity).toBe('info');
  });

  test.each([`A=1\nB=${'x'.repeat(65_536)}\nC=3\n`, 'A=1\n# note\rC=3\r'])(
    'lines that kustomize does not see are reported',
    (text) => {
      const { value, finding } = run(withEnvFile(text));
      expect([value('A'), value('C'), finding('env-file-lost-lines').line]).toEqual(['1', undefined, 2]);
    },
  );

  test('no kustomize finding quotes a piece of a secret', () => {
    const { report } = run(
      withEnvFile('KEY="-----BEGIN\nhunter2hunter2\nhunter3hunter3==\nend"\nP="hunter4"\n', 'secret'),
    );
    const own = report.findings.filter(({ rule }) => rule.startsWith('env-file'));
    expect(own).toHaveLength(3);
    expect(JSON.stringify([own.map(({ message, fixes }) => [message, fixes]), report.kustomize])).not.toContain(
      'hunter',
    );
  });
});

test('a replacement that hits longer names is anchored by its fix', () => {
  const fields =
    "replacements:\n- sourceValue: new\n  targets: [{select: {kind: Pod}, fieldPaths: ['spec.containers.0.env.[name=PORT].value']}]\n";
  const result = run(overlay(app('env: [{name: PORT, value: a}, {name: METRICS_PORT, value: b}]'), fields));
  expect(result.value('METRICS_PORT')).toBe('new');
  const fixed = result.fixed('replacement-hits-longer-names');
  expect([fixed.value('PORT'), fixed.value('METRICS_PORT'), fixed.warnings]).toEqual(['new', 'b', []]);
});

describe('a prefix that renames a Service', () => {
  const renaming = (name, value) =>
    run(
      overlay(
        `${app(`env: [{name: ${name}, value: "${value}"}]`)}---\n${service('redis', 6379)}`,
        'namePrefix: prod-\n',
      ),
    );

  test.each(['redis://redis/0', 'redis:6379', 'u:p@redis', 'redis.default.svc.cluster.local', '$(REDIS_SERVICE_HOST)'])(
    'is reported for %s',
    (value) => {
      expect(renaming('CACHE', value).finding('service-renamed').summary).toContain(
        'prod/kustomization.yaml:2 renames to prod-redis',
      );
    },
  );

  test('is reported for the bare name only under a name like HOST', () => {
    expect(renaming('CACHE_HOST', 'redis').warnings).toEqual(['service-renamed']);
    for (const value of ['redis', 'redis:7', 'redis://elsewhere', 'https://redis.io'])
      expect(renaming('CACHE', value).warnings).toEqual([]);
  });
});

test('a field that a kustomization repeats is reported', () => {
  expect(
    run(overlay(app('tty: true'), 'namespace: a\nnamespace: b\n')).finding('kustomization-repeats-field').line,
  ).toBe(3);
});

describe('each $(NAME) of a build', () => {
  const VAR =
    'vars: [{name: NFS, objref: {apiVersion: v1, kind: ConfigMap, name: cfg}, fieldref: {fieldpath: data.A}}]\n';
  const pod = (lines) => `${app(lines)}  volumes: [{name: v, nfs: {server: $(NFS), path: $(A)}}]\n`;
  const single = (text, more = '') => ({
    'kustomization.yaml': `resources: [app.yaml]\n${GENERATOR}${VAR}${more}`,
    'app.yaml': text,
  });
  const fates = ({ report }) =>
    report.kustomize.references.map(({ name, field, fate, line }) => `${line} ${field} ${name} ${fate}`);

  test('has its fate', () => {
    expect(fates(run(single(pod('env: [{name: S, value: $(NFS)}]\nargs: [$(S), $(NONE)]'))))).toEqual([
      '8 spec.containers[0].env[0].value NFS kustomize',
      '9 spec.containers[0].args[0] S kubelet',
      '9 spec.containers[0].args[1] NONE literal',
      '10 spec.volumes[0].nfs.server NFS kustomize',
      '10 spec.volumes[0].nfs.path A literal',
    ]);
  });

  test('that an old release leaves comes with a varReference that mends it', () => {
    const settings = { kustomize: '2.0.3' };
    const { reason, mend } = run(single(pod('')), settings).report.kustomize.references[0];
    expect(reason).toContain('before 3.5.5');
    const mended = run({ ...single(pod(''), 'configurations: [config.yaml]\n'), 'config.yaml': mend }, settings);
    expect(mended.report.manifests[1].spec.volumes[0].nfs.server).toBe('1');
  });

  test('does not blame an old release where a new one would leave it too', () => {
    const set = `apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec: {template: {spec: {volumes: [{name: v, nfs: {server: $(NFS)}}]}}}
`;
    const { reason } = run(single(set), { kustomize: '2.0.3' }).report.kustomize.references[0];
    expect(reason).toContain('and this field of a StatefulSet is not among them');
  });

  test('that is no var comes with a replacement that mends it', () => {
    const result = run(single(pod('')));
    expect(result.warnings).toEqual(['var-not-replaced']);
    const mended = run(single(pod(''), result.report.kustomize.references[1].mend));
    expect([mended.report.manifests[1].spec.volumes[0].nfs.path, mended.warnings]).toEqual(['1', []]);
  });

  test('that a var takes from the container is reported, and so is an eaten escape', () => {
    expect(run(single(app('env: [{name: NFS, value: own}]\nargs: [$(NFS)]'))).warnings).toEqual(['var-hides-variable']);
    expect(run(single(app('env: [{name: A, value: a}]\nargs: [$$(A)]'))).warnings).toEqual(['vars-eat-dollar']);
  });

  test('is not listed where it is a piece of a secret', () => {
    expect(fates(run(single(secret('s', 'a: x$(hunter2)', 'stringData'))))).toEqual([]);
  });
});
