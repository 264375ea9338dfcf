import { createServer } from 'node:http';
import { inflateRawSync } from 'node:zlib';
import { expect } from './support/app.ts';
import { configMap, deployment, stream } from './support/manifests.ts';

export const greeting = (value) => deployment('api', `env:\n  - name: GREETING\n    value: ${value}`);

export const WITH_SECRET = stream(
  deployment('api', 'envFrom:\n  - configMapRef: { name: api }\nenv:\n  - name: DB_PASSWORD\n    value: hunter-two'),
  configMap('api', 'GREETING: mine'),
);

export const scenarioIn = (link) =>
  JSON.parse(inflateRawSync(Buffer.from(/#v1=([\w-]+)/.exec(link)[1], 'base64url')).toString());

export const dialog = (page, name) => page.getByRole('dialog', { name, exact: true });

/** Opens Share and gives the text of one of its forms. */
export async function share(page, form = 'Link') {
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await page.getByRole('radio', { name: form }).check();
  const box = dialog(page, 'Share').getByRole('textbox');
  await expect(box).toHaveValue(/#v1=/);
  return box.inputValue();
}

export async function chooseWork(page, item) {
  await page.getByRole('button', { name: 'Work', exact: true }).click();
  await page.getByRole('menu').getByText(item).click();
}

/** Changes the fragment as pasting a link into the address bar does: without loading the page again. */
export const changeFragment = (page, fragment) => page.evaluate((hash) => location.assign(hash), fragment);

/** A server on another origin. It answers its own paths, and hands every other request on to the site. */
export async function otherOrigin(baseURL, answers = {}) {
  const server = createServer(async ({ url }, response) => {
    if (url in answers)
      return response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(answers[url]);
    const answer = await fetch(new URL(url, baseURL));
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') ?? 'text/plain' });
    response.end(Buffer.from(await answer.arrayBuffer()));
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    origin: `http://localhost:${server.address().port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** All that the page's origin has stored. */
export const storedIn = (page) =>
  page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const records = [];
    for (const { name } of await indexedDB.databases()) {
      const database = await result(indexedDB.open(name));
      for (const store of database.objectStoreNames)
        records.push(...(await result(database.transaction(store).objectStore(store).getAll())));
      database.close();
    }
    return JSON.stringify([records, { ...localStorage }, { ...sessionStorage }, document.cookie, history.state]);
  });
