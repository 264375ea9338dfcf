import { execFile, spawn, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, inject, onTestFinished } from 'vitest';
import { writeFiles } from '../support/files.ts';
import { runInProcess } from './in-process.ts';

const PROJECT = fileURLToPath(new URL('../..', import.meta.url));

export const APP = `apiVersion: v1
kind: ConfigMap
metadata: {name: api}
data:
  LOG_LEVEL: INFO
  REDIS_PORT: "6379"
---
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {url: hunter2hunter2}
---
apiVersion: v1
kind: Service
metadata: {name: redis}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Pod
metadata: {name: api}
spec:
  containers:
    - name: app
      image: api:1
      args: ["--db=$(DB)"]
      envFrom: [{configMapRef: {name: api}}]
      env:
        - {name: LOG_LEVEL, value: debug}
        - {name: DB, valueFrom: {secretKeyRef: {name: db, key: url}}}
        - {name: TARGET, value: "redis:$(REDIS_PORT)"}
`;

/** Builds the command line into a package of its own, with a one-page site, unless an earlier test file has. */
async function install(home) {
  if (existsSync(join(home, 'package.json'))) return;
  const { build } = await import('vite');
  await build({
    configFile: join(PROJECT, 'vite.cli.config.ts'),
    root: PROJECT,
    build: { outDir: join(home, 'lib/cli'), emptyOutDir: false },
  });
  symlinkSync(join(PROJECT, 'node_modules'), join(home, 'node_modules'), 'junction');
  writeFiles(home, { 'dist/index.html': '<title>whyenv</title>' });
  cpSync(join(PROJECT, 'package.json'), join(home, 'package.json'));
}

/** Gives ways to run the command line. */
export function useShell() {
  const home = join(inject('scratch'), `cli-${process.env.VITEST_POOL_ID}`);
  const bin = join(home, 'lib/cli/main.js');
  mkdirSync(home, { recursive: true });
  beforeAll(() => install(home));

  const argsOf = (command) => [bin, ...(Array.isArray(command) ? command : command.split(' ').filter(Boolean))];
  const optionsOf = ({ env = {}, ...rest }) => ({
    cwd: home,
    timeout: 100_000,
    killSignal: 'SIGKILL',
    ...rest,
    env: { PATH: process.env.PATH, ...env },
  });
  return {
    /** A new folder with these files. */
    folder: (files) => writeFiles(mkdtempSync(join(home, 'case-')), files),
    /** Far quicker than `run`, for a test that is not about the process or the bundle. */
    call: (command, options = {}) => runInProcess(argsOf(command).slice(1), optionsOf(options)),
    run(command, options = {}) {
      const { status, stdout, stderr } = spawnSync(process.execPath, argsOf(command), {
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
        ...optionsOf(options),
      });
      return { code: status, out: stdout, err: stderr };
    },
    /** The script that kubectl runs as its plugin. */
    plugin: join(home, 'lib/cli/kubectl-whyenv.js'),
    /** Runs the GitHub Action's script, while this process stays free to answer it. */
    runAction: (options) =>
      new Promise<{ code: unknown; out: string }>((done) =>
        execFile(process.execPath, [join(home, 'lib/cli/action.js')], optionsOf(options), (error, out) =>
          done({ code: error?.code ?? 0, out: String(out) }),
        ),
      ),
    /** Starts a process that is ended with the test. */
    start(command, options = {}) {
      const child = spawn(process.execPath, argsOf(command), optionsOf(options));
      onTestFinished(() => void child.kill());
      return child;
    },
  };
}

/** As `map`, for calls that cannot run side by side. */
export async function inTurn(items, call) {
  const results = [];
  for (const item of items) results.push(await call(item));
  return results;
}
