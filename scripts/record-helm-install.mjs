// Records what `helm install` does with each case of test/helm/recordings/install.json, on the cluster of $KUBECONFIG.
// Usage: record-helm-install.mjs HELM...   Use an API server of your own: it makes a namespace for each install.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { inFolder, releaseOf } from './helm-program.mjs';

const path = new URL('../test/helm/recordings/install.json', import.meta.url);
const cases = JSON.parse(readFileSync(path, 'utf8'));
let count = 0;
for (const each of cases) {
  each.errors = {};
  for (const helm of process.argv.slice(2)) {
    if (each.args?.length && releaseOf(helm).startsWith('3')) continue;
    const files = {
      'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'templates/all.yaml': JSON.stringify(each.object),
    };
    const args = [
      'install',
      'shop',
      '.',
      '-n',
      `whyenv-${process.pid}-${count++}`,
      '--create-namespace',
      ...(each.args ?? []),
    ];
    const { status, stderr } = inFolder(files, (cwd) =>
      spawnSync(helm, args, { cwd, encoding: 'utf8', timeout: 60_000 }),
    );
    each.errors[releaseOf(helm)] =
      status === 0
        ? null
        : stderr
            .slice(stderr.indexOf('Error:'))
            .replace(/whyenv-\d+-\d+/g, 'default')
            .trim();
  }
}
writeFileSync(path, `${JSON.stringify(cases, null, 2)}\n`);
