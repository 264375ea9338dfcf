import { Readable, Writable } from 'node:stream';
import { runCommandLine } from '../../src/cli/command-line.ts';

/** Runs a command in this process, which stands in for one of its own meanwhile. So only one may run at a time. */
export async function runInProcess(args, { cwd, env, input = '' }) {
  const written = { out: '', err: '' };
  const into = (name) =>
    new Writable({
      write(chunk, _, done) {
        written[name] += chunk;
        done();
      },
    });
  const standIns = { env, stdin: Readable.from([Buffer.from(input)]), stdout: into('out'), stderr: into('err') };
  const [real, realFolder] = [Object.getOwnPropertyDescriptors(process), process.cwd()];
  process.chdir(cwd);
  for (const [name, value] of Object.entries(standIns))
    Object.defineProperty(process, name, { value, configurable: true });
  try {
    return { code: await runCommandLine(args), ...written };
  } finally {
    for (const name of Object.keys(standIns)) Object.defineProperty(process, name, real[name]);
    process.chdir(realFolder);
  }
}
