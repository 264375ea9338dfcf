import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useShell } from '../cli/shell.ts';
import { defineFlows } from './flows.ts';
import { startCluster } from './server.ts';
import { fill, USERS } from './shop.ts';
import { recording, saveRecording } from './stand-in.ts';

const shell = useShell();
const answers = shell.folder({});
let cluster: Awaited<ReturnType<typeof startCluster>>;
let setUpVerbs = 0;

beforeAll(async () => {
  cluster = await startCluster(shell.folder({}), USERS);
  fill(cluster.kubectl);
  setUpVerbs = cluster.verbs().length;
});

afterAll(() => {
  cluster?.stop();
  if (process.env.RECORD) saveRecording(answers);
});

defineFlows(shell, () => recording(answers, cluster.env));

test('kubectl finds the plugin, whose line is that of kubectl get -o yaml', () => {
  const bin = shell.folder({});
  chmodSync(shell.plugin, 0o755);
  symlinkSync(shell.plugin, join(bin, 'kubectl-whyenv'));
  const env = { ...cluster.env, PATH: bin + delimiter + cluster.env.PATH };
  const out = execFileSync('kubectl', ['whyenv', 'explain', 'MODE', 'deploy/api'], {
    env,
    encoding: 'utf8',
    timeout: 60_000,
  });
  const [, line] = /wins: env \(cluster:shop\/deployment\/api:(\d+)\)/.exec(out);
  expect(cluster.kubectl('get deploy/api -o yaml').split('\n')[line - 1].trim()).toBe('value: green');
});

test('one pod has what a webhook added, and every namespace can be read', () => {
  const run = (command) => shell.run(`${command} --from-cluster`, { env: cluster.env }).out;
  expect(run('explain AGENT_HOST pod/api-5d9c7-x2x4z --webhook opentelemetry')).toContain('AGENT_HOST=injected');
  expect(run('check -A')).toMatch(/^Checked 2 containers: 1 error/m);
});

test('the server’s audit log has only reads', () => {
  expect(new Set(cluster.verbs().slice(setUpVerbs))).toEqual(new Set(['get', 'list']));
});
