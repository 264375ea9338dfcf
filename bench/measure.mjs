// One measurement in a fresh process. It prints JSON: measure.mjs TASK INPUT SIZE-OR-PATH
import { readFileSync } from 'node:fs';
import { cluster, clusterAsList, oneConfigMap, overlays } from './generate.mjs';
import { editRelease, fleet } from './gitops.mjs';

const [task, input, argument] = process.argv.slice(2);
const size = Number(argument);
const single = (text) => ({ files: { 'all.yaml': text } });

const scenario = {
  apps: () => single(cluster(size)),
  list: () => single(clusterAsList(size)),
  keys: () => single(oneConfigMap(size)),
  services: () => single(cluster(size, size)),
  overlays: () => ({ files: overlays(size) }),
  fleet: () => ({ files: fleet(size) }),
  manifests: () => single(readFileSync(argument, 'utf8')),
  scenario: () => JSON.parse(readFileSync(argument, 'utf8')),
}[input]();

function timed(work) {
  const start = performance.now();
  const result = work();
  return { ms: performance.now() - start, result };
}

const peakMegabytes = () => process.resourceUsage().maxRSS / 1024;

if (task === 'parse') {
  const { parseAllDocuments } = await import('yaml');
  const { ms } = timed(() => parseAllDocuments(scenario.files['all.yaml'], { uniqueKeys: false }));
  console.log(JSON.stringify({ ms, megabytes: peakMegabytes() }));
} else if (task === 'release-edit') {
  const { resolve } = await import('../lib/index.js');
  const { ms, result } = timed(() => resolve(scenario));
  const megabytes = peakMegabytes();
  if (result.containers.length !== 2 * size) throw new Error('Not every release gave its two containers.');
  const edited = timed(() => resolve({ files: editRelease(scenario.files, size >> 1) }));
  // Each render makes this list anew, so one that is kept tells a release that was not rendered again.
  const kept = new Set(result.helm.releases.map(({ secretValues }) => secretValues));
  const rebuilt = edited.result.helm.releases.filter(({ secretValues }) => !kept.has(secretValues)).length;
  console.log(JSON.stringify({ ms, megabytes, edit: edited.ms, rebuilt }));
} else {
  const { resolve } = await import('../lib/index.js');
  const { ms, result } = timed(() => resolve(scenario));
  const megabytes = peakMegabytes();
  const failure = result.findings.find(({ rule }) => rule === 'internal-error' || rule === 'input-limit');
  if (failure || result.containers.length === 0) throw new Error(failure?.message ?? 'The input gave no container.');
  const edits = [];
  for (let round = 0; task === 'edit' && round < 9; round += 1) {
    const path = 'mine.yaml' in scenario.files ? 'mine.yaml' : 'all.yaml';
    const text = scenario.files[path].replace(/((?:value|fullnameOverride): \S+)\n/, `$1-${round}\n`);
    edits.push(timed(() => resolve({ ...scenario, files: { ...scenario.files, [path]: text } })).ms);
  }
  console.log(JSON.stringify({ ms, megabytes, firstEdit: edits[0], edit: edits.sort((a, b) => a - b)[4] }));
}
