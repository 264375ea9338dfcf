import { expect, test } from 'vitest';
import { reach, reachAt, resolve } from '../../src/index.ts';
import { configMap, env, file, from, keyRef, pod, secret } from './manifests.ts';

const key = (name, key, kind = 'ConfigMap') => ({ kind, namespace: 'default', name, key });
const brief = ({ uses }) => uses.map(({ container, variable, fate }) => [container.split('/')[2], variable, fate]);

const report = resolve({
  files: file(
    configMap('c', { LEVEL: 'info', UNUSED: 'x' }),
    configMap('c@other', { LEVEL: 'warn' }),
    pod('plain', { envFrom: [from('c'), from('c', 'APP_')] }),
    pod('beaten', { envFrom: [from('c')], env: env({ LEVEL: 'debug' }) }),
    pod('renamed', { env: env({ LOG: keyRef('c', 'LEVEL'), FLAG: '--$(LOG)' }), args: ['$(LOG)'] }),
    pod('far@other', { envFrom: [from('c')] }),
    secret('s', { A: 'hunter2' }),
  ),
});

test('a key’s losses come first, then each name and reference by which it arrives', () => {
  const found = reach(report, key('c', 'LEVEL'));
  expect(found).toMatchObject({ summary: 'It reaches 2 containers and loses in 1.', file: 'app.json', line: 1 });
  expect(found.uses[0]).toMatchObject({
    reason: expect.stringContaining('env beats envFrom'),
    beatenBy: { source: 'env', line: 4 },
  });
  expect(brief(found)).toEqual([
    ['beaten', 'LEVEL', 'shadowed'],
    ['plain', 'LEVEL', 'wins'],
    ['plain', 'APP_LEVEL', 'wins'],
    ['renamed', 'LOG', 'wins'],
    ['renamed', 'FLAG', 'wins'],
    ['renamed', undefined, 'wins'],
  ]);
});

test('a key that reaches nothing says why', () => {
  expect(reach(report, key('s', 'A', 'Secret')).summary).toContain('none in namespace default');
  expect(reach(report, key('c', 'NONE')).summary).toBe('ConfigMap c has no such key.');
  expect(reach(report, key('absent', 'A')).summary).toBe('ConfigMap absent is not among the files.');
});

test('a column tells apart the keys of one line, and other text is no key', () => {
  const column = configMap('c', { LEVEL: 'info', UNUSED: 'x' }).indexOf('UNUSED') + 1;
  expect(reachAt(report, 'app.json', 1, column).key).toEqual(key('c', 'UNUSED'));
  expect(reachAt(report, 'app.json', 1).key).toEqual(key('c', 'LEVEL'));
  expect(reachAt(report, 'app.json', 3)).toBeUndefined();
});

test('the line of an env file that an overlay replaces loses, and the overlay’s line wins', () => {
  const built = resolve({
    files: {
      'base/kustomization.yaml': 'resources: [pod.json]\nconfigMapGenerator:\n- {name: c, envs: [app.env]}\n',
      'base/app.env': '# levels\nLEVEL=info\n',
      'base/pod.json': pod('p', { envFrom: [from('c')] }),
      'prod/kustomization.yaml':
        'resources: [../base]\nconfigMapGenerator:\n- name: c\n  behavior: merge\n  literals:\n  - LEVEL=warn\n',
    },
  });
  const base = reachAt(built, 'base/app.env', 2);
  expect(base.uses).toMatchObject([{ fate: 'shadowed', beatenBy: { file: 'prod/kustomization.yaml', line: 6 } }]);
  expect(brief(reachAt(built, 'prod/kustomization.yaml', 6))).toEqual([['p', 'LEVEL', 'wins']]);
  expect(brief(reach(built, base.key))).toEqual([['p', 'LEVEL', 'wins']]);
  expect(reachAt(built, 'base/app.env', 1)).toBeUndefined();
});
