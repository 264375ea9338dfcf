// The commands that people run, as whole processes. bench/run.mjs calls it.
import { join } from 'node:path';
import { dump, overlays, writeFiles } from './generate.mjs';

export function reportCommands({ large, folder, command, wallTime, report }) {
  const kubectl = wallTime('kubectl', 'set', 'env', '--local', '--list', '-f', large);
  report('`check`, against kubectl', command('check', large).ms, kubectl, 'ms', 1);
  report('`resolve`, against kubectl', command('resolve', large).ms, kubectl, 'ms', 1.5);

  const path = join(writeFiles(folder, { 'dump.yaml': dump(1000) }), 'dump.yaml');
  const [one, check] = [command('resolve', path, '-c', 'job-500/main'), command('check', path)];
  report('`resolve -c` on the dump, against `check`: time', one.ms, check.ms, 'ms', 1);
  report('`resolve -c` on the dump, against `check`: memory', one.megabytes, check.megabytes, 'MB', 1);

  const [few, many] = [100, 1000].map((count) => {
    const { 'kustomization.yaml': _, ...roots } = overlays(count);
    return command('check', writeFiles(join(folder, `roots-${count}`), roots)).ms;
  });
  report('`check` on 1,000 overlays that are each a build, against 100', many, few, 'ms', 12);
}
