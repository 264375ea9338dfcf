// Holds `whyenv diff` against resolving both trees whole, on the latest commits of a repository that touch variables.
// Usage: node scripts/check-diff.mjs [--count 15] [--skip 0] [--runs 3] [--commit REV]… [--stand-in CHART] REPOSITORY, after `npm run build:lib`.
// It works in a clone of its own. A stand-in chart, with its dependencies in place, is added to both trees.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createEngine } from '../lib/index.js';

const COMMAND = fileURLToPath(new URL('../lib/cli/main.js', import.meta.url));
const LIMITS = { encoding: 'utf8', maxBuffer: 2 ** 29, timeout: 900_000 };
/** A changed line that is a variable, or that brings some in. */
const TOUCHES_ENV = '^ *(- name: |- )?[A-Z][A-Z0-9]*_[A-Z0-9_]+(:|=|$)|envFrom|configMapGenerator|valuesFrom';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '15' },
    skip: { type: 'string', default: '0' },
    runs: { type: 'string', default: '3' },
    commit: { type: 'string', multiple: true },
    'stand-in': { type: 'string' },
  },
});
const clone = mkdtempSync(join(tmpdir(), 'whyenv-diff-'));
const engine = createEngine();
const git = (...args) => execFileSync('git', args, { ...LIMITS, cwd: clone }).trim();

/** Checks a commit out, and gives the id of its tree with the stand-in in it. */
function checkOut(commit) {
  git('read-tree', '--reset', '-u', commit);
  const chart = options['stand-in'];
  if (chart) cpSync(chart, join(clone, 'charts', basename(resolve(chart))), { recursive: true });
  if (chart) git('add', '--force', 'charts');
  const author = ['-c', 'user.name=check', '-c', 'user.email=check@example.org'];
  return git(...author, 'commit-tree', '-m', commit, git('write-tree'));
}

/** A generator's hash in the label of an unknown is no change. */
const comparable = (value) => JSON.stringify(value)?.replace(/-[bcdfghkmt245-9]{10}\b/g, '');

/** What the library makes of every text file that is checked out. */
function resolveWhole() {
  const paths = git('ls-files', '-z', '--stage')
    .split('\0')
    .flatMap((entry) => /^100\d+ \S+ \d\t(.*)/s.exec(entry)?.[1] ?? []);
  const texts = paths.map((path) => [path, readFileSync(join(clone, path), 'utf8')]);
  const files = Object.fromEntries(texts.filter(([path, text]) => !text.includes('\0') && !/\.(md|svg)$/.test(path)));
  const [variables, failed] = [new Map(), new Set()];
  for (const { build, containers, gitops, failed: fails } of engine.resolveAll({ files })) {
    if (fails) failed.add(build.id);
    for (const { id, env, command = [], args = [] } of containers) {
      for (const { name, value, winner } of env) {
        const isOwn = !['runtime', 'image', 'service'].includes(winner.layer);
        variables.set(`${build.id}\t${id}\t${name}`, { value: comparable(value), isOwn });
      }
      variables.set(`${build.id}\t${id}\t(arguments)`, { value: comparable([command, args]), isOwn: false });
    }
    for (const { deployer, name: release, chart, version, rendered, values } of gitops?.releases ?? []) {
      const own = { name: '(chart)', value: [chart, version].filter(Boolean).join(' ') };
      const id = deployer || `helmCharts/${release}`;
      for (const { name, value } of rendered ? [] : [own, ...values])
        variables.set(`${build.id}\t${id}\t${name}`, { value: comparable(value), isValues: true });
    }
  }
  return { variables, failed };
}

/** Runs the command line, and gives its CPU time with that of its child processes. */
function whyenv(...args) {
  const script = 'TIMEFORMAT="%U %S"; time "$@"';
  const { stdout, stderr } = spawnSync('bash', ['-c', script, 'bash', process.execPath, COMMAND, ...args], {
    ...LIMITS,
    cwd: clone,
  });
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { stdout, stderr, seconds: user + system };
}

/** The two commands take turns, and the least time of each counts, since a busy machine only adds to it. */
function costOf(parent, child) {
  const runs = Array.from({ length: Number(options.runs) }, () => [
    whyenv('check', '.'),
    whyenv('diff', parent, child),
  ]);
  const [check, diff] = [0, 1].map((at) => Math.min(...runs.map((run) => run[at].seconds)));
  return runs.length > 0 ? `, ${(diff / check).toFixed(2)} times check (${check.toFixed(1)} s)` : '';
}

/** A build whose folder has moved is compared under its new name. */
function withMove(before, after, { compared }) {
  const buildsOf = ({ variables }) => new Set(Array.from(variables.keys(), (key) => key.split('\t')[0]));
  const [was, is] = [buildsOf(before), buildsOf(after)];
  const from = [...was].find((id) => !is.has(id) && !compared.includes(id));
  const to = [...is].find((id) => !was.has(id));
  if (!from || !to) return before;
  const moved = Array.from(before.variables, ([key, each]) => [key.replace(`${from}\t`, `${to}\t`), each]);
  return { ...before, variables: new Map(moved) };
}

/** Where the diff departs from the two whole trees. */
function departures(found, before, after) {
  const keyOf = ({ build, container, release, name }) => `${build}\t${container ?? release}\t${name}`;
  const told = new Map([...found.changes, ...found.values].map((change) => [keyOf(change), change]));
  const withArguments = new Set(found.arguments.map((change) => keyOf({ ...change, name: '(arguments)' })));
  const faults = [];
  for (const key of new Set([
    ...before.variables.keys(),
    ...after.variables.keys(),
    ...told.keys(),
    ...withArguments,
  ])) {
    const [build, container, name] = key.split('\t');
    const [was, is, change] = [before.variables.get(key), after.variables.get(key), told.get(key)];
    if (before.failed.has(build) || after.failed.has(build)) {
      if (change) faults.push(`invented ${key}`);
      continue;
    }
    // A container that comes or goes is listed with its own variables alone.
    const isInBoth = [before, after].every(({ variables }) => variables.has(`${build}\t${container}\t(arguments)`));
    if (!isInBoth && !(was ?? is)?.isOwn && !(was ?? is)?.isValues && !change) continue;
    const differs = was?.value !== is?.value;
    if (name === '(arguments)') {
      if (differs !== withArguments.has(key)) faults.push(`${differs ? 'missed' : 'invented'} ${key}`);
    } else if (!change) {
      if (differs) faults.push(`missed ${key}: ${was?.value} → ${is?.value}`);
    } else if (comparable(change.before) !== was?.value || comparable(change.after) !== is?.value) {
      faults.push(`wrong ${key}: ${comparable(change.before)} → ${comparable(change.after)}`);
    } else if (!differs && !change.dependsOn) faults.push(`invented ${key}`);
  }
  return faults;
}

try {
  git('clone', '--quiet', '--shared', resolve(positionals[0]), '.');
  const search = ['--no-merges', '--format=%h', `-${Number(options.skip) + Number(options.count)}`, `-G${TOUCHES_ENV}`];
  const commits = git('log', ...search, '--', '*.yaml', '*.env', ':!.github', ':!.taskfiles').split('\n');
  for (const commit of options.commit ?? commits.slice(Number(options.skip))) {
    const [parent, before] = [checkOut(`${commit}^`), resolveWhole()];
    const [child, after] = [checkOut(commit), resolveWhole()];
    const diff = whyenv('diff', parent, child, '--json', '--show-secrets');
    if (!diff.stdout) throw new Error(`${commit}: ${diff.stderr}`);
    const found = JSON.parse(diff.stdout);
    const faults = departures(found, withMove(before, after, found.builds), after);
    const changes = [...found.changes, ...found.arguments, ...found.values];
    const untraced = changes.filter(({ causes }) => causes.length === 0).map(({ name }) => name);
    const files = git('diff', '--name-only', parent, child).split('\n').length;
    const cost = files === 1 ? costOf(parent, child) : '';
    const verdict = faults.length > 0 ? 'DEPARTS' : 'agrees';
    console.log(
      `${commit} ${verdict}: ${files} files, ${changes.length} changes, ${untraced.length} without a cause${cost}`,
    );
    if (untraced.length > 0) console.log(`  no cause: ${[...new Set(untraced)].slice(0, 8).join(' ')}`);
    for (const fault of faults.slice(0, 8)) console.log(`  ${fault.slice(0, 240)}`);
    if (faults.length > 0) process.exitCode = 1;
  }
} finally {
  rmSync(clone, { recursive: true, force: true });
}
