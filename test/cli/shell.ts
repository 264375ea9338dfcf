import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, onTestFinished } from 'vitest';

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

/** Compiles the command line into a package of its own, with a one-page site, and gives ways to run it. */
export function useShell() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'whyenv-cli-')));
  const bin = join(home, 'lib/cli/main.js');
  const write = (top, files) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(top, path)), { recursive: true });
      writeFileSync(join(top, path), text);
    }
    return top;
  };
  beforeAll(() => {
    const tsc = join(PROJECT, 'node_modules/typescript/bin/tsc');
    execFileSync(process.execPath, [
      tsc,
      '-p',
      join(PROJECT, 'tsconfig.lib.json'),
      '--noCheck',
      '--outDir',
      join(home, 'lib'),
    ]);
    cpSync(join(PROJECT, 'package.json'), join(home, 'package.json'));
    symlinkSync(join(PROJECT, 'node_modules'), join(home, 'node_modules'), 'junction');
    write(home, { 'dist/index.html': '<title>whyenv</title>' });
  }, 120_000);
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  const argsOf = (command) => [bin, ...(Array.isArray(command) ? command : command.split(' ').filter(Boolean))];
  const optionsOf = ({ env = {}, ...rest }) => ({ cwd: home, ...rest, env: { PATH: process.env.PATH, ...env } });
  return {
    /** A new folder with these files. */
    folder: (files) => write(mkdtempSync(join(home, 'case-')), files),
    run(command, options = {}) {
      const { status, stdout, stderr } = spawnSync(process.execPath, argsOf(command), {
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
        timeout: 100_000,
        ...optionsOf(options),
      });
      return { code: status, out: stdout, err: stderr };
    },
    /** Starts a process that is ended with the test. */
    start(command, options = {}) {
      const child = spawn(process.execPath, argsOf(command), optionsOf(options));
      onTestFinished(() => void child.kill());
      return child;
    },
  };
}
