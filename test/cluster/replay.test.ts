import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { withoutRepeats } from '../../src/cli/cluster/owners.ts';
import { useShell } from '../cli/shell.ts';
import { defineFlows } from './flows.ts';
import { replaying } from './stand-in.ts';

const shell = useShell();
const env = replaying(shell.folder({}));

defineFlows(shell, () => env);

test('the plugin is whyenv with --from-cluster', () => {
  const args = [shell.plugin, 'explain', 'MODE', 'deploy/api'];
  expect(spawnSync(process.execPath, args, { env, encoding: 'utf8', timeout: 60_000 }).stdout).toContain('MODE=green');
});

test('without kubectl, the message says so', () => {
  expect(shell.run('check --from-cluster', { env: { PATH: shell.folder({}) } })).toMatchObject({
    code: 2,
    err: 'whyenv: Cannot run kubectl: it is not on the PATH.\n',
  });
});

test('a workload that a listed one makes is left out, and an unknown controller’s pods stay', () => {
  const object = (kind, name, owner = '', labels = {}) => {
    const [ownerKind, ownerName] = owner.split('/');
    const ownerReferences = owner ? [{ kind: ownerKind, name: ownerName, controller: true }] : [];
    return { kind, metadata: { name, namespace: 'shop', labels, ownerReferences } };
  };
  const kept = withoutRepeats([
    object('CronJob', 'report'),
    object('Job', 'report-1', 'CronJob/report'),
    object('Pod', 'report-1-a', 'Job/report-1'),
    object('ReplicaSet', 'canary-1', 'Rollout/canary'),
    object('Pod', 'canary-1-a', 'ReplicaSet/canary-1'),
    object('Pod', 'canary-1-b', 'ReplicaSet/canary-1'),
    object('StatefulSet', 'db', 'postgresql/db'),
    object('Pod', 'db-0', 'StatefulSet/db'),
    object('Pod', 'kafka-0', 'StrimziPodSet/kafka'),
    object('Pod', 'kafka-1', 'StrimziPodSet/kafka'),
  ]);
  expect(kept.map(({ metadata }) => metadata.name)).toEqual(['report', 'canary-1-a', 'db', 'kafka-0', 'kafka-1']);
});
