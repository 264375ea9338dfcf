// Records what `helm template` gives for each case of test/helm/recordings/template.jsonl.
// Usage: record-helm-template.mjs HELM...   A new case needs `name`, `files` and `args`. Its chart is in the folder `chart`.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import { inFolder, releaseOf } from './helm-program.mjs';

const path = new URL('../test/helm/recordings/template.jsonl', import.meta.url);
const cases = readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse);

function answerOf(helm, args, cwd) {
  const options = { cwd, encoding: 'utf8', timeout: 60_000 };
  const { status, stdout, stderr } = spawnSync(helm, ['template', 'shop', 'chart', ...args], options);
  if (status !== 0)
    return {
      error: stderr
        .slice(stderr.indexOf('Error:'))
        .replace(/\s*Use --debug.*/s, '')
        .trim(),
    };
  return { manifests: parseAllDocuments(stdout, { version: '1.1' }).flatMap((document) => document.toJS() ?? []) };
}

for (const each of cases) {
  const answers = new Map();
  inFolder(each.files, (cwd) => {
    for (const helm of process.argv.slice(2)) {
      const answer = answerOf(helm, each.args, cwd);
      const key = JSON.stringify(answer);
      if (!answers.has(key)) answers.set(key, { releases: [], ...answer });
      answers.get(key).releases.push(releaseOf(helm));
    }
  });
  each.answers = [...answers.values()];
}
writeFileSync(path, cases.map((each) => `${JSON.stringify(each)}\n`).join(''));
