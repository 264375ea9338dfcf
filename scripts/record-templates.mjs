// Asks real helm what each snippet of test/template/recorded/*.txt prints, and writes the answers beside it.
// Usage: node scripts/record-templates.mjs HELM...
// A snippet is one line, with ⏎ for a line break. One that may fail begins with `!`, and gets a run of its own.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'yaml';

const RECORDED = join(import.meta.dirname, '../test/template/recorded');
const textOf = (snippet) => snippet.replace(/^!/, '').replaceAll('⏎', '\n');

function render(helm, templates) {
  const chart = mkdtempSync(join(tmpdir(), 'record-templates-'));
  mkdirSync(join(chart, 'templates'));
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: c\nversion: 1.0.0\n');
  copyFileSync(join(RECORDED, 'values.yaml'), join(chart, 'values.yaml'));
  for (const [name, text] of Object.entries(templates)) writeFileSync(join(chart, 'templates', name), text);
  const env = { ...process.env, TZ: 'UTC' };
  const result = spawnSync(helm, ['template', chart], { encoding: 'utf8', env, timeout: 120_000 });
  rmSync(chart, { recursive: true });
  return result;
}

/** All in one run. Base64 brings each answer through helm's own reading of YAML. */
function outputsOf(helm, snippets) {
  const templates = Object.fromEntries(snippets.map((snippet, index) => [`_${index}`, textOf(snippet)]));
  const calls = snippets.map(
    (_, index) => `s${index}: {{ include "c/templates/_${index}" . | replace "<no value>" "" | b64enc | quote }}\n`,
  );
  const { status, stdout, stderr } = render(helm, { ...templates, 'all.yaml': calls.join('') });
  if (status !== 0) throw new Error(stderr);
  const encoded = parse(stdout);
  return snippets.map((_, index) => ({ output: Buffer.from(encoded[`s${index}`], 'base64').toString() }));
}

function answerAlone(helm, snippet) {
  const { status, stderr } = render(helm, { t: textOf(snippet) });
  if (status === 0 || stderr.includes('YAML parse error')) return outputsOf(helm, [snippet])[0];
  return { error: stderr.replace(/^Error: /, '').replace(/\n+Use --debug flag.*\n$/, '') };
}

for (const name of readdirSync(RECORDED).filter((file) => file.endsWith('.txt'))) {
  const snippets = readFileSync(join(RECORDED, name), 'utf8').split('\n').filter(Boolean);
  const together = snippets.filter((snippet) => !snippet.startsWith('!'));
  const cases = snippets.map((snippet) => ({ template: textOf(snippet), answers: [] }));
  for (const helm of process.argv.slice(2)) {
    const [release] = spawnSync(helm, ['version', '--short'], { encoding: 'utf8', timeout: 60_000 }).stdout.match(
      /\d+\.\d+\.\d+/,
    );
    const outputs = outputsOf(helm, together);
    for (const [index, snippet] of snippets.entries()) {
      const answer = snippet.startsWith('!') ? answerAlone(helm, snippet) : outputs.shift();
      const same = cases[index].answers.find(({ output, error }) => output === answer.output && error === answer.error);
      if (same) same.helm.push(release);
      else cases[index].answers.push({ helm: [release], ...answer });
    }
  }
  writeFileSync(
    join(RECORDED, name.replace(/txt$/, 'jsonl')),
    cases.map((each) => `${JSON.stringify(each)}\n`).join(''),
  );
}
