import { describe, expect, test } from 'vitest';
import { diff, hasChanges } from '../../src/engine/query/diff/index.ts';

const RELEASE = `apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: shop, namespace: default}
spec:
  url: oci://charts.example/shop
  ref:
    tag: 1.0.0
---
apiVersion: v1
kind: ConfigMap
metadata: {name: common, namespace: default}
data:
  values.yaml: |
    level: info
    region: north
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: default}
spec:
  chartRef: {kind: OCIRepository, name: shop}
  valuesFrom: [{kind: ConfigMap, name: common}]
  values:
    level: warn
    login: first-word
`;
const CHART = {
  'charts/shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'charts/shop/templates/all.yaml': `apiVersion: v1
kind: Secret
metadata: {name: shop}
stringData: {LOGIN: {{ required "a login is needed" .Values.login | quote }} }
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
        - name: app
          image: shop
          envFrom: [{secretRef: {name: shop}}]
          env:
            - {name: LEVEL, value: {{ .Values.level }} }
            - {name: REGION, value: {{ .Values.region }} }
`,
};

const edited = (from, to, more = {}) =>
  diff(
    { files: { 'cluster/shop.yaml': RELEASE, ...more } },
    { files: { 'cluster/shop.yaml': RELEASE.replace(from, to), ...more } },
  );
const at = (line) => [{ side: 'after', file: 'cluster/shop.yaml', line }];

describe('a HelmRelease with its chart', () => {
  test('a value from a ConfigMap is traced to its line, and restarts the pods', () => {
    expect(edited('north', 'south', CHART).changes).toMatchObject([
      { name: 'REGION', after: 'south', causes: at(15), restarts: true },
    ]);
  });

  test('a value that fills a Secret changes unseen, and restarts no pod', () => {
    const found = edited('first-word', 'second-word', CHART);
    expect(found.changes).toMatchObject([{ name: 'LOGIN', secret: true, causes: at(25), restarts: false }]);
    expect(JSON.stringify(found)).not.toMatch(/(first|second)-word/);
  });

  test('an overridden value, and one that no template reads, do nothing', () => {
    expect(edited('level: info', 'level: debug', CHART)).toMatchObject({
      changes: [],
      idleEdits: [{ kind: 'shadowed', line: 14, winner: { line: 24 } }],
    });
    expect(edited(/$/, '    levle: debug\n', CHART).idleEdits).toMatchObject([{ kind: 'unread', line: 26 }]);
  });

  test('a container goes with its release', () => {
    expect(edited(/---\napiVersion: helm.*/s, '', CHART).containers).toMatchObject([
      { change: 'removed', causes: [{ side: 'before', line: 19 }] },
    ]);
  });

  test('a render that fails takes no container away: what it does is not known', () => {
    const found = edited('    login: first-word\n', '', CHART);
    expect(found).toMatchObject({ changes: [], findings: { new: [{ rule: 'helm-template-error' }] } });
    expect(found.containers).toMatchObject([{ message: 'is not known after the edit, where HelmRelease shop fails.' }]);
    expect(hasChanges(found)).toBe(true);
  });
});

describe('a HelmRelease without its chart', () => {
  test('another version of the chart may change anything', () => {
    expect(edited('1.0.0', '2.0.0').values).toMatchObject([
      { name: '(chart)', before: 'shop 1.0.0', after: 'shop 2.0.0', causes: at(7) },
    ]);
  });

  test('a value that moves with its key is traced to that key', () => {
    const [before, after] = ['db', 'database'].map((key) => ({
      files: { 'cluster/shop.yaml': `${RELEASE}    ${key}:\n      host: a\n` },
    }));
    expect(diff(before, after).values[0]).toMatchObject({ name: 'database.host', causes: at(26) });
  });

  test('one that goes is a change', () => {
    const { values } = edited(/---\napiVersion: helm.*/s, '');
    expect(values[0]).toMatchObject({ release: 'HelmRelease/default/shop', name: '(chart)', change: 'removed' });
  });

  test('an overridden value does nothing', () => {
    expect(edited('level: info', 'level: debug')).toMatchObject({
      values: [],
      idleEdits: [{ kind: 'shadowed', name: 'level', line: 14, reachesOthers: false }],
    });
  });
});

describe('a chart that no release deploys', () => {
  const chart = { ...CHART, 'charts/shop/values.yaml': 'level: info\nlogin: a\nregion: north\n' };
  const withEdit = (path, settings) =>
    diff(
      { files: { ...chart, [path]: 'level: warn\n' }, settings },
      { files: { ...chart, [path]: 'level: debug\n' }, settings },
    );

  test.each(['charts/shop/values-prod.yaml', 'charts/shop/prod.yaml', 'deploy/values-prod.yaml'])(
    'an edit to %s is a caveat, unless a build is made with it',
    (file) => {
      expect(withEdit(file)).toMatchObject({ changes: [], idleEdits: [], caveats: [{ file, line: 1 }] });
      expect(withEdit(file, { helmArgs: ['shop', 'charts/shop', '-f', file] })).toMatchObject({
        changes: [{ name: 'LEVEL', after: 'debug' }],
        caveats: [],
      });
    },
  );

  test('an edit to its own values is none', () => {
    const after = { ...chart, 'charts/shop/values.yaml': chart['charts/shop/values.yaml'].replace('info', 'warn') };
    expect(diff({ files: chart }, { files: after })).toMatchObject({ changes: [{ name: 'LEVEL' }], caveats: [] });
  });
});
