// One measurement in a fresh process. It prints JSON: measure.mjs TASK INPUT SIZE-OR-PATH
import { readFileSync } from 'node:fs';
import { cluster, clusterAsList, dump, oneConfigMap, overlays, times } from './generate.mjs';
import { editRelease, fleet } from './gitops.mjs';

const [task, input, argument] = process.argv.slice(2);
const size = Number(argument);
const single = (text) => ({ files: { 'all.yaml': text } });

const scenario = {
  apps: () => single(cluster(size)),
  list: () => single(clusterAsList(size)),
  dump: () => single(dump(size)),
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
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Each follows a first resolve, and gives further figures. */
const TASKS = {
  resolve: () => ({}),
  edit({ resolve }) {
    const path = 'mine.yaml' in scenario.files ? 'mine.yaml' : 'all.yaml';
    const text = scenario.files[path];
    const after = (edited) => timed(() => resolve({ ...scenario, files: { ...scenario.files, [path]: edited } })).ms;
    const edits = times(9, (round) => after(text.replace(/((?:value|fullnameOverride): \S+)\n/, `$1-${round}\n`)));
    const addedLines = times(3, (round) => after('# a line\n'.repeat(round + 1) + text));
    return { firstEdit: edits[0], edit: median(edits), addedLine: median(addedLines) };
  },
  'release-edit'({ resolve }, report) {
    if (report.containers.length !== 2 * size) throw new Error('Not every release gave its two containers.');
    const edited = timed(() => resolve({ files: editRelease(scenario.files, size >> 1) }));
    // Each render makes this list anew, so one that is kept tells a release that was not rendered again.
    const kept = new Set(report.helm.releases.map(({ secretValues }) => secretValues));
    const rebuilt = edited.result.helm.releases.filter(({ secretValues }) => !kept.has(secretValues)).length;
    return { edit: edited.ms, rebuilt };
  },
  compare({ compare }) {
    const sides = ['1.32', '1.33'].map((kubernetes) => ({ settings: { kubernetes } }));
    const { ms, result } = timed(() => compare(scenario, ...sides));
    if (result.containers.some(({ differs }) => differs)) throw new Error('The two sides differ.');
    return { compare: ms };
  },
  export({ exportTable }, { containers }) {
    const each = containers.slice(0, 10).map((one) => timed(() => exportTable(scenario, one, 'dotenv')).ms);
    return { next: median(each.slice(1)) };
  },
};

if (task === 'parse') {
  const { parseAllDocuments } = await import('yaml');
  const { ms } = timed(() => parseAllDocuments(scenario.files['all.yaml'], { uniqueKeys: false }));
  console.log(JSON.stringify({ ms, megabytes: peakMegabytes() }));
} else {
  const library = await import('../lib/index.js');
  const { ms, result } = timed(() => library.resolve(scenario));
  const megabytes = peakMegabytes();
  const failure = result.findings.find(({ rule }) => rule === 'internal-error' || rule === 'input-limit');
  if (failure || result.containers.length === 0) throw new Error(failure?.message ?? 'The input gave no container.');
  console.log(JSON.stringify({ ms, megabytes, ...TASKS[task](library, result) }));
}
