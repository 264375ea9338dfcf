import { account, expect, finalValue, findings, open, row, switchTo, test, toggle } from './support/app.ts';
import { configMap, deployment, service, stream } from './support/manifests.ts';

const POSTGRES = `apiVersion: acid.zalan.do/v1
kind: postgresql
metadata:
  name: acid-db
spec:
  teamId: acid
  numberOfInstances: 1
  volume: { size: 1Gi }
  postgresql: { version: "14" }
  env:
    - name: CLONE_WAL_BUCKET_SCOPE_PREFIX
      value: shop-
  clone:
    cluster: acid-old
    timestamp: "2023-01-02T03:04:05+00:00"
    s3_wal_path: s3://backups/wal
`;

const OPERATOR = `apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: gauge.v1.2.0
spec:
  displayName: gauge
  installModes: [{ type: AllNamespaces, supported: true }]
  install:
    strategy: deployment
    spec:
      deployments:
        - name: gauge
          spec:
            selector: { matchLabels: { app: gauge } }
            template:
              metadata: { labels: { app: gauge } }
              spec:
                containers:
                  - name: manager
                    image: example/gauge:1
                    env: [{ name: LOG_LEVEL, value: info }]
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: gauge
spec:
  name: gauge
  source: catalog
  sourceNamespace: olm
  config:
    envFrom: [{ configMapRef: { name: tuning } }]
status:
  installedCSV: gauge.v1.2.0
`;

async function openSystem(page, name) {
  await page.getByRole('button', { name: /^Environment/ }).click();
  return page.getByRole('dialog', { name: 'Environment' }).getByRole('region', { name });
}

test('each system is switched and given a release in the Environment panel', async ({ page }) => {
  await test.step('under vcluster a Service beats envFrom, and the fix wins the value back', async () => {
    const api = deployment('api', 'envFrom:\n- configMapRef: { name: settings }');
    await open(page, {
      files: { 'app.yaml': stream(api, configMap('settings', 'REDIS_PORT: "6379"'), service('redis')) },
    });
    await expect(finalValue(page, 'REDIS_PORT')).toHaveText('6379');

    await (await openSystem(page, 'vcluster')).getByRole('checkbox').check();
    await page.keyboard.press('Escape');
    await expect(page.getByRole('button', { name: /^Environment/ })).toContainText('vcluster');
    await expect(finalValue(page, 'REDIS_PORT')).toHaveText(/^tcp:\/\/‹.+›:80$/);
    await expect(row(page, 'REDIS_PORT').getByRole('button', { name: 'shadowed 6379' })).toBeVisible();
    await expect(findings(page)).toContainText(/REDIS_PORT.*vcluster|vcluster.*REDIS_PORT/);
    await findings(page).getByRole('button', { name: 'Why?' }).first().click();
    await expect(account(page, 'REDIS_PORT').first()).toContainText('vcluster');

    await findings(page)
      .getByRole('button', { name: /Pin REDIS_PORT/ })
      .click();
    await expect(finalValue(page, 'REDIS_PORT')).toHaveText('6379');
  });

  await test.step("postgres-operator's clone section beats spec.env, whatever its documentation says", async () => {
    const name = 'CLONE_WAL_BUCKET_SCOPE_PREFIX';
    await switchTo(page, { files: { 'db.yaml': POSTGRES } });
    await expect(finalValue(page, name)).toHaveText('empty');
    await expect(findings(page)).toContainText(name);
    await toggle(page, name).click();
    await expect(account(page, name)).toHaveText([/wins.*clone/, /shop-.*db\.yaml:12/]);
    await expect(page.getByRole('heading', { name: /documented order/i })).toBeVisible();

    const system = await openSystem(page, 'postgres-operator');
    await expect(system).toContainText('in use');
    await system.getByText(/changes between releases/).click();
    const boundary = system.getByRole('listitem').filter({ hasText: 'from 1.9.0' }).first();
    await expect(boundary.getByRole('img', { name: 'In effect' })).toBeVisible();
    await system.getByRole('combobox').selectOption('1.8.2');
    await expect(boundary.getByRole('img', { name: 'In effect' })).toHaveCount(0);
    await page.keyboard.press('Escape');
  });

  await test.step("OLM ignores a Subscription's envFrom before 0.28.0, and then lets the CSV's env beat it", async () => {
    await switchTo(page, {
      files: { 'operator.yaml': stream(OPERATOR, configMap('tuning', 'REGION: north\nLOG_LEVEL: debug')) },
    });
    await expect(finalValue(page, 'REGION')).toHaveText('north');
    await expect(row(page, 'LOG_LEVEL').getByRole('button', { name: 'shadowed debug' })).toBeVisible();

    const system = await openSystem(page, /OLM/);
    await system.getByRole('combobox').selectOption('Other…');
    await system.getByRole('textbox').fill('v0.26.3');
    await page.keyboard.press('Escape');
    await expect(finalValue(page, 'REGION')).toHaveText('not set: ignored');
    await expect(findings(page)).toContainText('0.28.0');
  });

  await test.step('a webhook is marked as read from source, and is off until it is switched on', async () => {
    const serviceAccount = `apiVersion: v1
kind: ServiceAccount
metadata:
  name: default
  annotations: { eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/api" }
`;
    await switchTo(page, { files: { 'app.yaml': stream(deployment('api'), serviceAccount) } });
    const system = await openSystem(page, /IRSA/);
    await expect(system).toContainText('in your files, switched off');
    await expect(system).toContainText('Read from the source of');
    await expect(row(page, 'AWS_ROLE_ARN')).toHaveCount(0);
    await system.getByRole('checkbox').check();
    await expect(finalValue(page, 'AWS_ROLE_ARN')).toHaveText('arn:aws:iam::111122223333:role/api');
    await page.keyboard.press('Escape');
  });

  await test.step('the namespace and the completeness of the files are settings', async () => {
    await switchTo(page, { files: { 'app.yaml': deployment('api', 'envFrom:\n- configMapRef: { name: absent }') } });
    await expect(page.getByText('starts', { exact: true })).toBeVisible();
    await page.getByRole('button', { name: /^Environment/ }).click();
    await page.getByRole('textbox', { name: /Namespace/ }).fill('shop');
    await page.getByRole('checkbox', { name: /all that the cluster holds/ }).check();
    await expect(page.getByRole('button', { name: /^Container:/ })).toContainText('shop / Deployment');
    await expect(page.getByText('blocked', { exact: true })).toBeVisible();
    await page.keyboard.press('Escape');
  });

  await test.step('server-side apply refuses a name twice', async () => {
    await switchTo(page, {
      files: { 'app.yaml': deployment('api', 'env: [{ name: A, value: x }, { name: A, value: z }]') },
    });
    await expect(page.getByText('starts', { exact: true })).toBeVisible();
    await page.getByRole('button', { name: /^Environment/ }).click();
    await page.getByRole('combobox', { name: /^Apply/ }).selectOption('server-side');
    await expect(page.getByText('rejected', { exact: true })).toBeVisible();
  });
});
