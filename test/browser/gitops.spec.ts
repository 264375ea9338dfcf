import { join } from 'node:path';
import {
  editor,
  expect,
  expectAccessible,
  finalValue,
  findings,
  open,
  selectedText,
  test,
  toggle,
} from './support/app.ts';
import { drop, write } from './support/drop.ts';
import { deployment } from './support/manifests.ts';

const RELEASES = 70;

const kustomization = (name, more = '') => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: ${name}, namespace: flux-system }
spec:
  interval: 1h
  path: ./${name}
  prune: true
  targetNamespace: shop
  sourceRef: { kind: GitRepository, name: flux-system }
${more}`;

const release = (number) => `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: app-${number} }
spec:
  interval: 1h
  chart:
    spec: { chart: ${number === 0 ? 'cache' : 'web'}, version: 1.0.0, sourceRef: { kind: HelmRepository, name: acme } }
  values:
    replicas: 1
    env:
      ONLY_IN_${number}: v${number}
`;

const CLUSTER = {
  'clusters/prod/apps.yaml': kustomization('apps'),
  'clusters/prod/site.yaml': kustomization('site', '  postBuild:\n    substitute:\n      DOMAIN: example.com\n'),
  'clusters/prod/mail.yaml': kustomization(
    'mail',
    '  postBuild:\n    substituteFrom: [{ kind: Secret, name: elsewhere }]\n',
  ),
  'site/api.yaml': deployment('api', 'env:\n- name: URL\n  value: https://api.$'.concat('{DOMAIN}')),
  'mail/mail.yaml': deployment('mail'),
  'apps/acme.yaml': `apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: { name: acme }
spec: { interval: 1h, url: "https://charts.example" }
`,
  ...Object.fromEntries(Array.from({ length: RELEASES }, (_, number) => [`apps/app-${number}.yaml`, release(number)])),
};

const CHART = {
  'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  'web/templates/web.yaml': `apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
spec:
  containers:
  {{- range list "main" "proxy" "agent" }}
    - name: {{ . }}
      image: web
      env:
      {{- range $name, $value := $.Values.env }}
        - name: {{ $name }}
          value: {{ $value }}
      {{- end }}
  {{- end }}
`,
};

const picker = (page) => page.getByRole('button', { name: /^Container:/ });
const options = (page) => page.getByRole('listbox').getByRole('option');
const chain = (page) => page.getByRole('list', { name: 'Chain of builds' }).getByRole('button');

async function search(page, text) {
  await picker(page).click();
  await page.getByRole('combobox', { name: 'Search containers' }).fill(text);
}

test('a Flux repository shows its releases before their chart is there, and their containers after', async ({
  page,
}) => {
  const folder = write({
    ...Object.fromEntries(Object.entries(CLUSTER).map(([path, text]) => [`fleet/${path}`, text])),
    ...CHART,
  });
  await open(page);
  await drop(page, [join(folder, 'fleet')]);
  await expect(picker(page)).toContainText(`2 containers · ${RELEASES} not rendered`);

  await test.step('the open row has the chain of builds, and the line that supplies a variable', async () => {
    await search(page, 'site');
    await expect(options(page)).toHaveText([/api.*from Kustomization site/]);
    await page.keyboard.press('Enter');
    await expect(finalValue(page, 'URL')).toHaveText('https://api.example.com');
    await expect(findings(page)).not.toContainText('elsewhere');
    await toggle(page, 'URL').click();
    await expect(page.getByRole('list', { name: 'The way of URL' })).toContainText('site.yaml:12');
    await expect(chain(page)).toHaveText(['Folder clusters/prod', 'Kustomization site']);
    await editor(page);
    await chain(page).last().click();
    await expect.poll(() => selectedText(page)).toContain('site');
    await page.getByRole('button', { name: 'Read from source' }).click();
    await expect(page.getByRole('dialog')).toContainText('The steps of Flux were read from the source of');
    await page.keyboard.press('Escape');
  });

  await test.step('a release without its chart is found by a variable’s name, and gives the command', async () => {
    const values = page.getByRole('table', { name: /^Values of .*app-41$/ });
    const filter = page.getByRole('searchbox', { name: /Filter/ });
    await filter.fill('ONLY_IN_7');
    await page.getByRole('region', { name: 'Why not?' }).getByRole('button', { name: 'Show it there' }).click();
    await expect(picker(page)).toContainText('app-7');

    await search(page, 'ONLY_IN_41');
    await expect(options(page)).toHaveText([/app-41.*not rendered.*ONLY_IN_41/]);
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await expect(values.getByRole('rowheader')).toHaveText(['env.ONLY_IN_41']);
    await filter.clear();
    await expect(values.getByRole('rowheader')).toHaveText(['env.ONLY_IN_41', 'replicas']);
    await expect(page.getByRole('region', { name: 'Not rendered' })).toContainText(
      'helm pull web --repo https://charts.example --version 1.0.0',
    );
    await expectAccessible(page);
  });

  await test.step('the chart joins unasked, and the release gives way to its container', async () => {
    await drop(page, [join(folder, 'web')]);
    await expect(finalValue(page, 'ONLY_IN_41')).toHaveText('v41');
    await expect(picker(page)).toContainText('209 containers · 1 not rendered');
    await expect(page.getByRole('heading', { name: 'apps/app-41.yaml' })).toBeVisible();
    await search(page, 'app-52 proxy');
    await options(page).click();
    await toggle(page, 'ONLY_IN_52').click();
    await expect(chain(page)).toHaveText(['Folder clusters/prod', 'Kustomization apps', 'HelmRelease app-52']);
    await expect(page.getByRole('heading', { name: 'apps/app-52.yaml' })).toBeVisible();
  });
});
