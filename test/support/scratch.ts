import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Vitest's global set-up: a folder that lasts for one run, which tests get from `inject('scratch')`. */
export default function setup(project) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'whyenv-test-')));
  const renew = () => project.provide('scratch', mkdtempSync(join(top, 'run-')));
  renew();
  project.onTestsRerun(renew);
  return () => rmSync(top, { recursive: true, force: true });
}
