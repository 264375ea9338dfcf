// What the scripts that record real helm share.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const releases = new Map();

/** Older builds leave the patch out of their version, so a folder called `helm-3.14.4` on the path counts first. */
export function releaseOf(helm) {
  const ask = () => /\d+\.\d+(\.\d+)?/.exec(execFileSync(helm, ['version', '--short'], { encoding: 'utf8' }))[0];
  if (!releases.has(helm)) releases.set(helm, /helm-(\d+\.\d+\.\d+)/.exec(helm)?.[1] ?? ask());
  return releases.get(helm);
}

/** Runs `work` in a new folder that holds the files. */
export function inFolder(files, work) {
  const folder = mkdtempSync(join(tmpdir(), 'whyenv-helm-'));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
