// Takes docs/screenshot.png from the site in dist/: the example, as a first visit shows it.
import { once } from 'node:events';
import { chromium } from '@playwright/test';
import { findChromium } from '../test/browser/support/chromium.mjs';
import { serve } from '../test/browser/support/serve.mjs';

const server = serve('dist', 'http://127.0.0.1:0/').unref();
await once(server, 'listening');
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 640 }, deviceScaleFactor: 1.5 });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.locator('.monaco-editor .view-lines').waitFor();
  await page.getByRole('button', { name: 'shadowed info' }).click();
  await page.getByRole('region', { name: 'Reach of this key' }).waitFor();
  await page.mouse.move(0, 0);
  // Monaco colours its text when the page is idle.
  await page.waitForTimeout(2000);
  await page.screenshot({ path: 'docs/screenshot.png' });
} finally {
  await browser.close();
}
