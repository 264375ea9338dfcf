import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from './app.ts';

export function write(files) {
  const folder = test.info().outputPath('shop');
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export async function drop(page, paths) {
  // This drag has only one move, so it ends on the logo: an element that is replaced meanwhile would get no drop.
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 24,
      y: 24,
      data: { items: [], files: paths, dragOperationsMask: 1 },
    });
  }
}
