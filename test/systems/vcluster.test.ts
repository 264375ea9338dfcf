import { describe, expect, test } from 'vitest';
import { valueText } from '../../src/index.ts';
import { configMap, places, run, service } from '../support/manifests.ts';
import { annotation, app, deployment, deploymentSpec, env, fates, fromConfigMap, object, valuesOf } from './objects.ts';

const ON = { vcluster: '0.36.1' };
const STORY = [
  configMap('api', 'REDIS_PORT: "6379"'),
  service('redis', 80),
  deployment({ envFrom: fromConfigMap('api') }),
];

describe('a link over envFrom', () => {
  test('wins in a layer of its own, and points at the Service and the shadowed key', () => {
    const { row, container } = run(STORY, ON);
    expect(valueText(row('REDIS_PORT').value)).toBe('tcp://‹clusterIP of Service redis›:80');
    expect(places(row('REDIS_PORT'))).toEqual(['vcluster app.yaml:9', 'envFrom app.yaml:5']);
    expect(container.layers.map(({ layer }) => layer).slice(-2)).toEqual(['envFrom', 'vcluster']);
    expect(row('REDIS_SERVICE_PORT')).toMatchObject({ value: '80', link: true, winner: { layer: 'vcluster' } });
    expect(container.counts).toEqual({ variables: container.env.length, conflicts: 1 });
  });

  test.each([0, 1])('gets a warning whose fix %i wins the value back', (index) => {
    const result = run(STORY, ON);
    expect(result.finding('vcluster-beats-envfrom')).toMatchObject({
      variable: 'REDIS_PORT',
      line: 5,
      severity: 'warning',
    });
    const mended = result.fixed('vcluster-beats-envfrom', index);
    expect(mended.value('REDIS_PORT')).toBe('6379');
    expect(mended.warnings).toEqual([]);
  });

  test('is found through a prefix, and is no warning where both values agree', () => {
    const prefixed = deployment({ envFrom: [{ prefix: 'REDIS_', configMapRef: { name: 'api' } }] });
    const { report } = run([configMap('api', 'PORT: "1"\nSERVICE_PORT: "80"'), service('redis', 80), prefixed], ON);
    expect(
      report.findings.filter(({ rule }) => rule === 'vcluster-beats-envfrom').map(({ variable }) => variable),
    ).toEqual(['REDIS_PORT']);
  });

  test('cannot be overridden by a ConfigMap that is not provided, as it can on an ordinary cluster', () => {
    expect(run(STORY.slice(1), ON).row('REDIS_PORT').mayBeOverriddenBy).toBeUndefined();
    expect(run(STORY.slice(1)).row('REDIS_PORT').mayBeOverriddenBy).toEqual(['ConfigMap api']);
  });

  test('is not offered turning links off where it is one of the eight', () => {
    const { finding } = run([configMap('api', 'KUBERNETES_SERVICE_HOST: edge'), STORY[2]], ON);
    expect(finding('vcluster-beats-envfrom').fixes.map(({ title }) => title)).toEqual([
      'Pin KUBERNETES_SERVICE_HOST in env',
    ]);
  });
});

test('a link that is left out stays visible, with a warning where the name ends up unset', () => {
  const optional = { configMapKeyRef: { name: 'none', key: 'port', optional: true } };
  const { container, finding } = run([service('mail', 25), deployment({ env: env({ MAIL_PORT: optional }) })], {
    ...ON,
    complete: true,
  });
  expect(fates(container, 'MAIL_PORT')).toEqual(['env skipped', 'vcluster ignored']);
  expect(container.counts.variables).toBe(container.env.length);
  expect(finding('vcluster-link-dropped').variable).toBe('MAIL_PORT');
});

test('a name that two Services make is unknown', () => {
  const { value, warnings } = run([service('db', 1), service('db-service', 2), deployment()], ON);
  expect(value('DB_SERVICE_PORT')).toEqual([{ unknown: 'link of Service db or Service db-service' }]);
  expect(warnings).toContain('service-link-collision');
});

test('the virtual Service kubernetes gives the address, and never the port', () => {
  const given = object('v1', 'Service', 'kubernetes', {
    spec: { clusterIP: '10.0.0.9', ports: [{ name: 'api', port: 6443 }] },
  });
  const { container } = run([given, deployment().replace('name: api', 'name: api\n  namespace: shop')], ON);
  const names = container.env.filter(({ name }) => name.startsWith('KUBERNETES_'));
  expect(valuesOf(container).KUBERNETES_PORT).toBe('tcp://10.0.0.9:443');
  expect(names).toHaveLength(8);
});

test('before 0.4.4 env cannot refer to a link, though args can', () => {
  const files = [
    service('db', 5432),
    deployment({ env: env({ PORT: '$(DB_SERVICE_PORT)' }), args: ['$(DB_SERVICE_PORT)'] }),
  ];
  const [old, later] = ['0.4.3', '0.4.4'].map((vcluster) => run(files, { vcluster }));
  expect([old.value('PORT'), later.value('PORT')]).toEqual(['$(DB_SERVICE_PORT)', '5432']);
  expect(old.container.args).toEqual(['5432']);
  expect({ ...valuesOf(old.container), PORT: '5432' }).toEqual(valuesOf(later.container));
  expect([old, later].map(({ finding }) => finding('release-differs').severity)).toEqual(['warning', 'info']);
});

test('the host name is the virtual name, cut and without dots', () => {
  const hostname = (name, spec) =>
    run([object('v1', 'Pod', name, { spec: { containers: [app()], ...spec } })], ON).value('HOSTNAME');
  expect(hostname('web.v2')).toBe('web-v2');
  expect(hostname('a'.repeat(70))).toBe('a'.repeat(63));
  expect(hostname('web.v2', { hostname: 'mine' })).toBe('mine');
});

test('the copy’s annotations are visible, and vcluster’s other ones are unknown', () => {
  const reads = env({
    EVICT: annotation('cluster-autoscaler.kubernetes.io/safe-to-evict'),
    OWN: annotation('vcluster.loft.sh/labels'),
  });
  const { value } = run(
    [object('apps/v1', 'DaemonSet', 'api', { spec: deploymentSpec({ containers: [app({ env: reads })] }) })],
    ON,
  );
  expect(value('EVICT')).toBe('true');
  expect(value('OWN')).toEqual([{ unknown: expect.stringContaining('vcluster.loft.sh/labels') }]);
});

test('pods share the rows of their namespace’s links, so hundreds of Services cost each pod nothing', () => {
  const services = Array.from({ length: 250 }, (_, index) => service(`s${index}`, 80));
  const pods = ['a', 'b'].map((name) => object('v1', 'Pod', name, { spec: { containers: [app()] } }));
  const { report, warnings } = run([...services, ...pods], ON);
  const [first, second] = report.containers;
  expect(first.ownEnv.length).toBeLessThan(20);
  expect(first.env.length).toBeGreaterThan(250 * 7);
  expect(first.env.at(-1)).toBe(second.env.at(-1));
  expect(warnings).toContain('many-services');
});

test('a vcluster’s own control plane among the files marks the system as involved', () => {
  const plane = object(
    'v1',
    'Service',
    { name: 'dev', labels: { app: 'vcluster' } },
    { spec: { ports: [{ port: 443 }] } },
  );
  expect(run([plane]).report.systems).toContain('vcluster');
  expect(run(STORY).report.systems).not.toContain('vcluster');
});

test('links are not turned off where a reference reads another of them', () => {
  const titles = (value) => {
    const files = [...STORY.slice(0, 2), deployment({ envFrom: fromConfigMap('api'), env: env({ URL: value }) })];
    return run(files, ON)
      .finding('vcluster-beats-envfrom')
      .fixes.map(({ title }) => title);
  };
  expect(titles('$(REDIS_SERVICE_HOST)')).toEqual(['Pin REDIS_PORT in env']);
  expect(titles('$(REDIS_PORT)')).toEqual(['Pin REDIS_PORT in env', 'Turn Service links off']);
});

test('an optional entry that uncovers the host’s API server gets a warning', () => {
  const optional = { configMapKeyRef: { name: 'api', key: 'HOST', optional: true } };
  const { finding } = run([STORY[0], deployment({ env: env({ KUBERNETES_SERVICE_HOST: optional }) })], ON);
  expect(finding('vcluster-link-dropped')).toMatchObject({
    summary: expect.stringContaining('host cluster’s API server'),
    file: 'app.yaml',
  });
});
