import { join } from 'node:path';
import { expect, test } from 'vitest';
import { application, applicationSet, applicationSpec, chart, URL_OF_FILES, yaml } from '../gitops/repository.ts';
import { useShell } from './shell.ts';
import { chartFiles, fluxFiles, valuesIn } from './shop.ts';

const { folder, call } = useShell();

test('the files that Argo CD finds by a pattern are read, though they are no manifests', async () => {
  const helm = { valueFiles: ['/shared/*.yaml'], parameters: [{ name: 'env.STAGE', value: '{{stage}}' }] };
  const git = { repoURL: URL_OF_FILES, files: [{ path: 'stages/*/config.json' }] };
  const cwd = folder({
    '.git/HEAD': '',
    'argo/all.yaml': yaml(
      applicationSet([{ git }], 'web', applicationSpec({ path: 'charts/web', helm })),
      application('generated', { path: 'jsonnet' }),
      application('plugged', { path: 'nix', plugin: { name: 'nix' } }),
    ),
    'stages/a/config.json': '{"stage": "prod"}',
    'shared/a.yaml': 'env: {LEVEL: shared}\n',
    'jsonnet/main.jsonnet': '[]',
    'nix/default.nix': '{}',
    ...chart(),
  });
  const { out } = await call('resolve --json .', { cwd });
  const report = JSON.parse(out);
  expect(valuesIn(out)).toMatchObject({ web: { STAGE: 'prod', LEVEL: 'shared' } });
  expect(report.findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  expect(report.caveats.map(({ message }) => /Jsonnet|plugin/.exec(message)?.[0])).toEqual(['Jsonnet', 'plugin']);
});

test('a chart from outside the repository is called by its own path', async () => {
  const inside = Object.entries(fluxFiles('https://charts.example.com')).map(([path, text]) => [`fleet/${path}`, text]);
  const cwd = join(
    folder({ ...Object.fromEntries(inside), ...chartFiles('downloads/web', { version: '2.0.0' }) }),
    'fleet',
  );
  for (const command of ['resolve', 'resolve --json', 'explain LOG_LEVEL', 'check', 'check --sarif']) {
    const { out } = await call(`${command} . ../downloads/web`, { cwd });
    expect(out).toContain('and ../downloads/web, which stands in for it');
    // JSON has it in ids, and in the list of the scenario's files that were read.
    expect(out.match(/^(?! *"\.charts).*(?<!helm:chart:)\.charts\/.*/gm)).toBeNull();
  }
});
