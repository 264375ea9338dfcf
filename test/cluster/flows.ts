import { expect, test } from 'vitest';
import { decodeLink, resolve } from '../../src/index.ts';
import { PASSWORD, SECRET, SHOP } from './shop.ts';

/** What holds for the cluster of `shop.ts`, whether kubectl is real or replayed. `envOf` gives the environment with that kubectl. */
export function defineFlows(shell, envOf) {
  const run = (command, files = {}) =>
    shell.run(`${command} --from-cluster`, { cwd: shell.folder(files), env: envOf() });
  const valuesOf = ({ env }) => Object.fromEntries(env.map(({ name, value }) => [name, value]));

  test('a namespace gives each workload once, with Secrets as keys alone', async () => {
    const link = run('link').out.trim();
    const { scenario } = await decodeLink(link.slice(link.indexOf('#')));
    const { containers, findings, caveats } = resolve(scenario);
    expect(containers.map(({ id, status }) => `${id} ${status}`)).toEqual([
      'shop/Deployment/api/app starts',
      'shop/CronJob/report/job blocked',
    ]);
    expect(valuesOf(containers[0])).toMatchObject({
      BANNER: 'two\n lines \n',
      DEBUG: 'no',
      CACHE: '10.96.0.50:6379',
      KUBERNETES_SERVICE_HOST: '10.96.0.1',
      DB_PASSWORD: [{ unknown: 'DB_PASSWORD of Secret db, not read' }],
    });
    expect(findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule)).toEqual(['missing-object']);
    expect(caveats).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          message: expect.stringContaining('differs from its template'),
          variables: ['AGENT_HOST'],
        }),
        expect.objectContaining({
          message: expect.stringMatching(/^Secret billing was changed/),
          variables: ['TOKEN'],
        }),
      ]),
    );
    expect(JSON.stringify(scenario)).not.toMatch(new RegExp(`${PASSWORD}|${btoa(PASSWORD).slice(0, 12)}`));
  });

  test('a Secret’s value is read when it is asked for', () => {
    expect(run('explain DB_PASSWORD deploy/api --show-secrets').out).toContain(`DB_PASSWORD=${PASSWORD}`);
  });

  test('a restricted user is told what was not read, and gets what a role allows by name', () => {
    const { code, out, err } = run('explain DB_PASSWORD --context viewer');
    expect(err).toMatch(/^whyenv: kubectl is not allowed to list Secrets, Services, .* in namespace shop\.$/m);
    expect(out).toContain('a source whose keys are unknown may set it');
    expect(out).toContain('kubectl is not allowed to list the Secrets of namespace shop');
    expect(out).toMatch(/not allowed to list the StatefulSets, .*CronJobs.*, so their containers are left out/);
    expect(code).toBe(0);
    expect(run('explain TOKEN deploy/api --context viewer').out).toContain('‹token of Secret billing, not read›');
  });

  test.each([
    ['check --context stranger', 'kubectl could read nothing. Error from server (Forbidden)'],
    ['check --context nowhere', /kubectl cannot read the cluster\. .*nowhere/],
    ['resolve deploy/gone', /Cannot get deploy\/gone from namespace shop\. .*not found/],
  ])('%s exits 2 with kubectl’s message', (command, message) => {
    const { code, out, err } = run(command);
    expect(err).toMatch(message);
    expect([code, out]).toEqual([2, '']);
  });

  test('files win, and the cluster fills in what they lack, beside a kustomization too', () => {
    const files = { ...SHOP, 'kustomization.yaml': 'resources: [api.yaml, config.yaml]\n' };
    const { containers, findings } = JSON.parse(run('resolve . --json', files).out);
    expect(containers.map(valuesOf)).toMatchObject([{ MODE: 'blue', CACHE: '10.96.0.50:6379', DB_PASSWORD: [{}] }]);
    expect(containers[0].env.find(({ name }) => name === 'DEBUG').winner.file).toBe('config.yaml');
    expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  });

  test('diff shows the drift, and compares Secrets only on request and without showing them', () => {
    const files = { ...SHOP, 'secret.yaml': SECRET.replace(PASSWORD, 'swordfish99') };
    const text = run('diff --exit-code', files);
    expect(text.out).toMatch(
      / {2}MODE\n {4}files: {3}blue \(api.yaml:14\)\n {4}cluster: green \(cluster:shop\/deployment\/api:\d+\)/,
    );
    expect(text.out).toContain('Not compared, since one side is unknown: DB_PASSWORD.');
    expect(text.out).toContain('The cluster also has shop/CronJob/report');
    expect(text.code).toBe(1);
    const { out } = run('diff --json --read-secrets', files);
    expect(JSON.parse(out).changes.map(({ name, change, dependsOn }) => [name, change, dependsOn])).toEqual([
      ['DB_PASSWORD', 'changed', undefined],
      ['HOTFIX', 'removed', undefined],
      ['MODE', 'changed', undefined],
    ]);
    expect(out).not.toMatch(/hunter2|swordfish/);
  });
}
