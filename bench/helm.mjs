// Two large public charts against `helm template`. bench/run.mjs calls it with the checkouts that hold them.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { parseDocument } from 'yaml';

const CHARTS = ['postgresql', 'kube-prometheus-stack'];
const MOST_MEGABYTES = 300;

const filesBelow = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** Copies a chart with the dependencies that the checkouts hold, in whatever version, and strikes out the others. */
function copyChart(from, to, chartsByName) {
  cpSync(from, to, { recursive: true, filter: (path) => !path.endsWith('.lock') });
  const document = parseDocument(readFileSync(join(to, 'Chart.yaml'), 'utf8'));
  const dependencies = document.get('dependencies');
  if (!dependencies?.items) return;
  dependencies.items = dependencies.items.filter((dependency) => {
    const name = dependency.get('name');
    const inside = join(to, 'charts', name);
    dependency.set('version', '>=0.0.0-0');
    if (!existsSync(inside) && chartsByName.has(name)) copyChart(chartsByName.get(name), inside, chartsByName);
    return existsSync(inside);
  });
  writeFileSync(join(to, 'Chart.yaml'), String(document));
}

/** Writes a chart and its scenario below `folder`, and gives helm's arguments for it. */
function prepare(name, folder, chartsByName) {
  const chart = join(folder, name);
  copyChart(chartsByName.get(name), chart, chartsByName);
  writeFileSync(join(folder, 'mine.yaml'), 'fullnameOverride: shop\n');
  const paths = [...filesBelow(chart), join(folder, 'mine.yaml')];
  const files = Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')]));
  const argumentsIn = (top) => ['shop', join(top, name), '-f', join(top, 'mine.yaml'), '--kube-version', '1.34.3'];
  writeFileSync(join(folder, 'scenario.json'), JSON.stringify({ files, settings: { helmArgs: argumentsIn('.') } }));
  return argumentsIn(folder);
}

export function reportCharts({ checkouts, helm, folder, measure, wallTime, report }) {
  const manifests = checkouts.flatMap(filesBelow).filter((path) => basename(path) === 'Chart.yaml');
  const chartsByName = new Map(manifests.map((path) => [basename(dirname(path)), dirname(path)]));
  for (const name of CHARTS.filter((each) => chartsByName.has(each))) {
    const real = wallTime(helm, 'template', ...prepare(name, folder, chartsByName));
    const ours = measure('edit', 'scenario', join(folder, 'scenario.json'));
    report(`${name}: first report, against \`helm template\``, ours.ms, real, 'ms', 3);
    report(`${name}: after the first edit to a value`, ours.firstEdit, real, 'ms', 1);
    report(`${name}: after an edit to a value, median of nine`, ours.edit, real, 'ms', 1);
    report(`${name}: peak memory, against its limit`, ours.megabytes, MOST_MEGABYTES, 'MB', 1);
  }
}
