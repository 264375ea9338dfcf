// Plants a marker under each password-like key of some charts, and lists what a link leaks and what it hides besides.
// Usage: HELM=path node scripts/check-secrecy.mjs [--every N] CHART…, after `npm run build:lib`.
// Each chart needs its dependencies in place. What real helm renders is shared, and of every Nth chart its files too.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { parse, stringify } from 'yaml';
import { maskReport, prepareShare, resolve } from '../lib/index.js';

const PASSWORD_KEY = /(?:password|passwd|token|apiKey|secretKey|accessKey|clientSecret|cookie|passphrase)$/i;
const POINTS_AT_ONE = /existing|secretKeys|secretRef|KeyRef|^use|mount/i;
const MARKER = /Zq7x\d+marker9Xw/g;

const { values: options, positionals: charts } = parseArgs({
  allowPositionals: true,
  options: { every: { type: 'string', default: '1' } },
});

/** Values with a marker for each such key of the defaults, and each marker's path. */
function plant(defaults) {
  const paths = new Map();
  const within = (map, path) =>
    Object.entries(map ?? {}).flatMap(([key, value]) => {
      if (POINTS_AT_ONE.test(key) || Array.isArray(value)) return [];
      if (value && typeof value === 'object') {
        const entries = within(value, `${path}${key}.`);
        return entries.length > 0 ? [[key, Object.fromEntries(entries)]] : [];
      }
      if (!PASSWORD_KEY.test(key) || (value !== null && typeof value !== 'string')) return [];
      const marker = `Zq7x${paths.size}marker9Xw`;
      paths.set(marker, path + key);
      return [[key, marker]];
    });
  return { values: stringify(Object.fromEntries(within(defaults, ''))), paths };
}

function markersIn(text, depth = 2) {
  const runs = depth > 0 ? (text.match(/[A-Za-z\d+/]{16,}/g) ?? []) : [];
  const decoded = runs.map((run) => Buffer.from(run, 'base64').toString('latin1')).join('\n');
  return new Set([...(text.match(MARKER) ?? []), ...(decoded ? markersIn(decoded, depth - 1) : [])]);
}

function filesOf(chart) {
  const entries = readdirSync(chart, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [`chart/${relative(chart, path)}`, readFileSync(path, 'utf8')]));
}

const totals = {};
function count(name, number = 1) {
  totals[name] = (totals[name] ?? 0) + number;
}

function share(kind, title, scenario, paths) {
  const report = resolve(scenario);
  const { scenario: shared, items, changed } = prepareShare(scenario);
  const outputs = Object.values(shared.files).join('\n') + JSON.stringify(maskReport(report));
  count(kind);
  count(`${kind}: markers`, markersIn(Object.values(scenario.files).join('\n')).size);
  count(`${kind}: doubtful values`, items.filter(({ hidden }) => !hidden).length);
  const tell = (what, detail) => {
    count(`${kind}: ${what}`);
    console.log(`${what}\t${kind}\t${title}\t${detail}`);
  };
  for (const marker of markersIn(outputs)) tell('leaks', paths.get(marker));
  for (const id of changed) tell('changed winners', id);
  for (const [path, text] of Object.entries(shared.files))
    if (path.includes('/templates/') && text !== scenario.files[path]) tell('altered templates', path);
  for (const { file, line, level, hidden, reason } of items) {
    const text = scenario.files[file]?.split('\n')[line - 1] ?? '';
    if (hidden && (level === 'guessed' || kind === 'charts') && markersIn(text).size === 0)
      tell('other masks', `${reason}\t${text.trim().slice(0, 140)}`);
  }
  const rows = report.containers.flatMap(({ ownEnv }) => ownEnv).filter(({ winner }) => /^env/.test(winner.layer));
  count(`${kind}: variables`, rows.length);
}

for (const [index, chart] of charts.entries()) {
  const files = filesOf(chart);
  const { values, paths } = plant(parse(files['chart/values.yaml'] ?? '', { uniqueKeys: false, logLevel: 'silent' }));
  const flags = ['--namespace', 'test', '--kube-version', '1.34.3', '-f'];
  const { status, stdout } = spawnSync(process.env.HELM ?? 'helm', ['template', 'shop', chart, ...flags, '-'], {
    input: values,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: 120_000,
  });
  if (status === 0) share('renders', basename(chart), { files: { 'out.yaml': stdout } }, paths);
  else count('renders that helm refuses');
  const settings = { helmArgs: ['shop', 'chart', ...flags, 'mine.yaml'] };
  if (index % Number(options.every) === 0)
    share('charts', basename(chart), { files: { ...files, 'mine.yaml': values }, settings }, paths);
}
console.log(totals);
