import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { markdownOf } from '../../src/cli/output/diff/markdown.ts';
import { createEngine, diff, hasChanges } from '../../src/index.ts';
import { configMap, indent, service } from '../support/manifests.ts';

const deployment = (name, body, annotations = '{}') => `apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}, annotations: ${annotations}}
spec:
  selector: {matchLabels: {app: ${name}}}
  template:
    metadata: {labels: {app: ${name}}}
    spec:
      containers:
        - name: app
          image: example.com/${name}
${indent(body, 10)}
`;

const patch = (entry) =>
  `apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: api}\nspec:\n  template:\n    spec:\n      containers:\n        - name: app\n          env:\n${indent(entry, 12)}\n`;

const TREE = {
  'base/kustomization.yaml':
    'resources: [api.yaml]\nconfigMapGenerator: [{name: c, envs: [app.env]}]\nsecretGenerator: [{name: s, envs: [secret.env]}]\n',
  'base/api.yaml': deployment(
    'api',
    'args:\n  - --url=$(URL)\nenvFrom:\n  - configMapRef: {name: c}\n  - secretRef: {name: s}\nenv:\n  - name: URL\n    value: db://$(HOST)\n  - name: OLD\n    value: "1"',
  ),
  'base/app.env': 'LEVEL=info\nHOST=one\n',
  'base/secret.env': 'KEY=first-value\n',
  'prod/kustomization.yaml': 'namespace: prod\nresources: [../base]\npatches:\n  - path: level.yaml\n',
  'prod/level.yaml': patch('- name: LEVEL\n  value: warn'),
  'prod/spare.yaml': patch('- name: OLD\n  $patch: delete'),
  'staging/kustomization.yaml': 'namespace: staging\nresources: [../base]\n',
};

/** Each edit is a file, a text in it, and what takes its place. */
function edited(files, ...edits) {
  const after = { ...files };
  for (const [file, from, to] of edits) {
    expect(after[file]).toContain(from);
    after[file] = after[file].replace(from, () => to);
  }
  return diff({ files }, { files: after });
}

const lines = (causes) =>
  causes.map(({ side, file, line }) => `${side === 'after' ? '+' : '-'}${file}:${line}`).join(' ');
const told = (changes) =>
  changes.map(({ build, name, change, causes }) => `${build} ${name} ${change} ${lines(causes)}`);

describe('causes', () => {
  test('follow $(VAR) into variables and args of every build, past other edits', () => {
    const found = edited(
      TREE,
      ['base/app.env', 'one', 'two'],
      ['base/api.yaml', 'example.com/api', 'example.com/api:2'],
    );
    expect(told([...found.changes, ...found.arguments])).toEqual([
      'prod HOST changed +base/app.env:2',
      'prod URL changed +base/app.env:2',
      'staging HOST changed +base/app.env:2',
      'staging URL changed +base/app.env:2',
      'prod args[0] changed +base/app.env:2',
      'staging args[0] changed +base/app.env:2',
    ]);
    expect(found.changes[1]).toMatchObject({ before: 'db://one', after: 'db://two', restarts: true });
  });

  test('are a patch’s line, and the build that does not read it is skipped', () => {
    const found = edited(TREE, ['prod/level.yaml', 'warn', 'error']);
    expect(told(found.changes)).toEqual(['prod LEVEL changed +prod/level.yaml:11']);
    expect(found.builds).toEqual({ compared: ['prod'], skipped: ['staging'], failed: [] });
  });

  test('are the line that takes a patch in or out', () => {
    const found = edited(
      TREE,
      ['prod/kustomization.yaml', 'level.yaml', 'spare.yaml'],
      ['base/api.yaml', 'com/api', 'com/api:2'],
    );
    expect(told(found.changes)).toEqual([
      'prod LEVEL changed -prod/kustomization.yaml:4',
      'prod OLD removed +prod/kustomization.yaml:4',
    ]);
  });

  test('are a removed line', () => {
    expect(told(edited(TREE, ['base/app.env', 'LEVEL=info\n', '']).changes)).toEqual([
      'staging LEVEL removed -base/app.env:1',
    ]);
  });

  test('are found by trial where no origin is edited', () => {
    const files = {
      'a.yaml':
        deployment('api', 'env: [{name: NS, valueFrom: {fieldRef: {fieldPath: spec.serviceAccountName}}}]') +
        '      serviceAccountName: one\n',
      'b.yaml': configMap('other', 'A: "1"\nB: "1"'),
    };
    const found = edited(
      files,
      ['a.yaml', '      serviceAccountName: one\n', ''],
      ['a.yaml', 'com/api', 'com/api:2'],
      ['b.yaml', 'A: "1"', 'A: "2"'],
    );
    expect(told(found.changes)).toEqual(['. NS changed -a.yaml:13']);
    const moved = edited(TREE, ['prod/kustomization.yaml', 'namespace: prod\n', 'namePrefix: p-\nnamespace: prod\n']);
    expect(moved.changes).toEqual([]);
  });
});

test('moved lines, comments, line ends and renamed files and overlays are no change', () => {
  const after = Object.fromEntries(
    Object.entries(TREE).map(([path, text]) => [
      path.replace('staging/', 'stage/').replace('app.env', 'all.env'),
      `# note\n${text.replace('app.env', 'all.env').replace('LEVEL=info\nHOST=one', 'HOST=one\nLEVEL=info')}`.replaceAll(
        '\n',
        '\r\n',
      ),
    ]),
  );
  const found = diff({ files: TREE }, { files: after });
  expect([hasChanges(found), found.idleEdits, found.findings]).toEqual([false, [], { new: [], mended: [] }]);
});

test('a secret is said to change, and is shown only when asked for', () => {
  const after = { ...TREE, 'base/secret.env': 'KEY=second-value\n' };
  const found = diff({ files: TREE }, { files: after });
  expect(found.changes[0]).toMatchObject({ name: 'KEY', change: 'changed', secret: true });
  expect(JSON.stringify(found)).not.toContain('-value');
  expect(diff({ files: TREE }, { files: after }, { includeSecrets: true }).changes[0].after).toBe('second-value');
});

describe('an edit that does nothing', () => {
  test('is shadowed in some containers, or in all', () => {
    const some = edited(TREE, ['base/app.env', 'info', 'debug']).idleEdits;
    expect(some).toMatchObject([
      {
        kind: 'shadowed',
        name: 'LEVEL',
        line: 1,
        reachesOthers: true,
        misses: [{ build: 'prod' }],
        winner: { file: 'prod/level.yaml', line: 11 },
      },
    ]);
    const { 'staging/kustomization.yaml': _, ...prod } = TREE;
    const all = edited(prod, ['base/app.env', 'info', 'debug']);
    expect([hasChanges(all), all.idleEdits[0].reachesOthers]).toEqual([false, false]);
  });

  test('is in a file that no build reads', () => {
    expect(edited(TREE, ['prod/spare.yaml', 'OLD', 'URL']).idleEdits).toMatchObject([
      { kind: 'unread', file: 'prod/spare.yaml', line: 10 },
    ]);
  });

  test('is to a key that nothing reads, as a variable or as a file', () => {
    const reader = deployment('api', 'env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: A}}}]');
    const idle = (more) =>
      edited({ 'a.yaml': reader + more, 'c.yaml': configMap('c', 'A: a\nB: b') }, ['c.yaml', 'B: b', 'B: c']).idleEdits;
    expect(idle('')).toMatchObject([{ kind: 'unread', name: 'B', line: 6 }]);
    expect(idle('      volumes: [{name: v, configMap: {name: c}}]\n')).toEqual([]);
    expect(idle('---\napiVersion: a.b/v1\nkind: Thing\nmetadata: {name: t}\nspec: {from: c}\n')).toEqual([]);
  });
});

test('an edit of a plain ConfigMap restarts no pod, unless something else does', () => {
  const restarts = (annotations, ...more) => {
    const files = {
      'a.yaml': deployment('api', 'envFrom: [{configMapRef: {name: c}}]', annotations),
      'c.yaml': configMap('c', 'A: a'),
    };
    return edited(files, ['c.yaml', 'A: a', 'A: b'], ...more).changes[0].restarts;
  };
  expect(restarts('{}')).toBe(false);
  expect(restarts('{}', ['a.yaml', 'com/api', 'com/api:2'])).toBe(true);
  expect(restarts('{reloader.stakater.com/auto: "true"}')).toBeUndefined();
});

test('a container that will no longer start has its cause, and its finding is new and then mended', () => {
  const files = {
    'a.yaml': deployment('api', 'env: [{name: A, valueFrom: {configMapKeyRef: {name: c, key: A}}}]'),
    'c.yaml': configMap('c', 'A: a\nB: b'),
  };
  const broken = { ...files, 'c.yaml': configMap('c', 'B: b') };
  const found = diff({ files }, { files: broken });
  expect(found.containers).toMatchObject([
    { change: 'status', after: 'blocked', message: expect.stringContaining('has no key A') },
  ]);
  expect([lines(found.containers[0].causes), found.findings.new.map(({ rule }) => rule)]).toEqual([
    '-c.yaml:5',
    ['missing-key'],
  ]);
  expect(diff({ files: broken }, { files }).findings.mended).toHaveLength(1);
});

test('a new container brings its own variables, and a new Service its links', () => {
  const files = { 'a.yaml': deployment('api', '') };
  const found = diff(
    { files },
    { files: { ...files, 'b.yaml': deployment('web', 'env: [{name: A, value: b}]'), 's.yaml': service('db', 80) } },
  );
  expect(found.containers).toMatchObject([{ container: 'default/Deployment/web/app', change: 'added' }]);
  expect(told(found.changes.filter(({ link }) => !link))).toEqual(['. A added +b.yaml:12']);
  expect(found.changes.filter(({ link }) => link)).toHaveLength(7);
});

test('a base that gets its first overlay has not gone', () => {
  const base = Object.fromEntries(Object.entries(TREE).filter(([path]) => path.startsWith('base')));
  expect(diff({ files: base }, { files: TREE }).containers.map(({ build, change }) => `${build} ${change}`)).toEqual([
    'prod added',
    'staging added',
  ]);
});

describe('what is not known', () => {
  test('a build that fails removes nothing', () => {
    const found = edited(TREE, ['prod/kustomization.yaml', 'namespace:', 'namespcae:']);
    expect([found.changes, found.builds.failed, hasChanges(found)]).toEqual([[], ['prod'], true]);
    expect(found.caveats).toMatchObject([{ side: 'after', file: 'prod/kustomization.yaml', line: 1 }]);
  });

  test('another Secret that is not provided may change anything', () => {
    const found = edited({ 'a.yaml': deployment('api', 'envFrom: [{secretRef: {name: one}}]') }, [
      'a.yaml',
      'one',
      'two',
    ]);
    expect(found.containers).toMatchObject([{ change: 'unknown-sources', causes: [{ side: 'after', line: 12 }] }]);
    expect(found.caveats).toHaveLength(2);
  });

  test('a new ciphertext may change its key alone', () => {
    const sealed =
      'apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: s}\nspec:\n  encryptedData:\n    A: AgBone\n    B: AgBtwo\n';
    const found = edited({ 'a.yaml': deployment('api', 'envFrom: [{secretRef: {name: s}}]'), 's.yaml': sealed }, [
      's.yaml',
      'one',
      'new',
    ]);
    expect(found.changes).toMatchObject([
      { name: 'A', dependsOn: ['key A of Secret s'], restarts: false, causes: [{ line: 6 }] },
    ]);
  });
});

test('paths narrow the answer to builds, or to edits', () => {
  const after = {
    ...TREE,
    'base/app.env': 'LEVEL=info\nHOST=one\nNEW=1\n',
    'prod/level.yaml': TREE['prod/level.yaml'].replace('warn', 'error'),
  };
  const within = (path) =>
    diff({ files: TREE }, { files: after }, { paths: [path], engine: createEngine() }).changes.map(
      ({ build, name }) => `${build} ${name}`,
    );
  expect(within('prod')).toEqual(['prod LEVEL', 'prod NEW']);
  expect(within('base')).toEqual(['prod NEW', 'staging NEW']);
});

describe('Markdown', () => {
  const markdown = (data) => {
    const files = (each) => ({
      'a.yaml': deployment('api', 'envFrom: [{configMapRef: {name: c}}]'),
      '@team <b>[x](y).json': JSON.stringify(
        { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' }, data: each },
        null,
        1,
      ),
    });
    return markdownOf(diff({ files: files({}) }, { files: files(data) }), (_, file) => file);
  };

  test('keeps the user’s text as text', () => {
    const html = marked.parse(markdown({ A_B_: '</details>`|@team\n# [x](http://y) <img src=x>' }));
    expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/@|<img|<a |<b>|<h1/);
    expect(html.match(/<\/details>/g)).toHaveLength(html.match(/<details/g).length);
  });

  test('is folded and cut to fit a comment', () => {
    const text = markdown(Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`V${at}`, 'é'.repeat(500)])));
    expect(Buffer.byteLength(text)).toBeLessThan(65_000);
    expect(text).toMatch(/<details><summary>Changed variables and arguments \(400\)[\s\S]*more lines did not fit/);
  });
});
