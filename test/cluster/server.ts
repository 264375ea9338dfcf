import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles } from '../support/files.ts';

const LIFETIME = 15 * 60_000;

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/**
 * Starts etcd and kube-apiserver from the PATH on loopback. The kubeconfig has a context of each user's name, in namespace
 * shop. The first user is an administrator, and the others may do nothing until a role allows it.
 */
export async function startCluster(folder, users) {
  const [client, peer, secure] = await freePorts(3);
  const tokens = users.map((name) => [name, randomUUID()]);
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const cluster = { server: `https://127.0.0.1:${secure}`, 'certificate-authority': 'certs/apiserver.crt' };
  writeFiles(folder, {
    'signing.key': privateKey.export({ type: 'sec1', format: 'pem' }),
    'tokens.csv': tokens
      .map(([name, token], at) => `${token},${name},${name}${at ? '' : ',system:masters'}\n`)
      .join(''),
    kubeconfig: JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': users[0],
      clusters: [{ name: 'loopback', cluster }],
      users: tokens.map(([name, token]) => ({ name, user: { token } })),
      contexts: users.map((name) => ({ name, context: { cluster: 'loopback', user: name, namespace: 'shop' } })),
    }),
    'audit.json': JSON.stringify({
      apiVersion: 'audit.k8s.io/v1',
      kind: 'Policy',
      rules: [{ level: 'Metadata', users }],
    }),
  });
  const log = openSync(join(folder, 'log'), 'a');
  const launch = (program, flags) =>
    spawn(
      program,
      Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`),
      { cwd: folder, stdio: ['ignore', log, log], timeout: LIFETIME, killSignal: 'SIGKILL' },
    );
  const children = [
    launch('etcd', {
      'data-dir': 'etcd',
      'listen-client-urls': `http://127.0.0.1:${client}`,
      'advertise-client-urls': `http://127.0.0.1:${client}`,
      'listen-peer-urls': `http://127.0.0.1:${peer}`,
      'initial-advertise-peer-urls': `http://127.0.0.1:${peer}`,
      'initial-cluster': `default=http://127.0.0.1:${peer}`,
    }),
    launch('kube-apiserver', {
      'etcd-servers': `http://127.0.0.1:${client}`,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'secure-port': secure,
      'cert-dir': 'certs',
      'token-auth-file': 'tokens.csv',
      'authorization-mode': 'RBAC',
      'service-account-issuer': 'https://kubernetes.default.svc',
      'service-account-key-file': 'signing.key',
      'service-account-signing-key-file': 'signing.key',
      'service-cluster-ip-range': '10.96.0.0/12',
      // No controller manager runs, so no namespace has its default account.
      'disable-admission-plugins': 'ServiceAccount',
      'audit-policy-file': 'audit.json',
      'audit-log-path': 'audit.log',
    }),
  ];
  const stop = () => {
    for (const child of children) child.kill('SIGKILL');
  };
  const env = { PATH: process.env.PATH, HOME: folder, KUBECONFIG: join(folder, 'kubeconfig') };
  const options = { env, encoding: 'utf8', timeout: 60_000 };
  try {
    await Promise.all(children.map((child) => once(child, 'spawn')));
    const deadline = Date.now() + 240_000;
    while (spawnSync('kubectl', ['get', 'service/kubernetes', '-n', 'default'], options).status !== 0) {
      if (Date.now() > deadline || children.some(({ exitCode }) => exitCode !== null))
        throw new Error(`The API server did not start.\n${readFileSync(join(folder, 'log'), 'utf8').slice(-2000)}`);
      await sleep(2000);
    }
  } catch (error) {
    stop();
    throw error;
  }
  return {
    env,
    stop,
    kubectl: (command, input) => execFileSync('kubectl', command.split(' '), { ...options, input }),
    /** The verb of each request that the users have made so far. */
    verbs: () => readFileSync(join(folder, 'audit.log'), 'utf8').match(/(?<="verb":")\w+/g),
  };
}
