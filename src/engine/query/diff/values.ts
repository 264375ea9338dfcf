import { sameValue } from '../../model/value.ts';
import type { Report } from '../../report.ts';
import type { Both } from './builds.ts';
import type { Tracer } from './causes.ts';
import { valuesOf } from './masking.ts';
import type { ValuesChange } from './types.ts';

const NO_CONTAINERS = { before: undefined, after: undefined };

/** The changes to the values of each release that neither revision can render. */
export function valuesChanges(
  build: string,
  reports: Both<Report>,
  tracer: Tracer,
  includeSecrets: boolean,
): ValuesChange[] {
  const earlier = new Map(reports.before.gitops?.releases.map((release) => [release.id, release]));
  return (reports.after.gitops?.releases ?? []).flatMap(({ id, deployer, rendered, values }) => {
    const old = earlier.get(id);
    if (rendered || !old || old.rendered || old.values === values) return [];
    const [was, is] = [old.values, values].map((rows) => new Map(rows.map((row) => [row.name, row])));
    return [...new Set([...(is?.keys() ?? []), ...(was?.keys() ?? [])])].flatMap((name): ValuesChange[] => {
      const [before, after] = [was?.get(name), is?.get(name)];
      if (before && after && sameValue(before.value, after.value)) return [];
      const causes = tracer.telling(tracer.between(NO_CONTAINERS, { before: before?.winner, after: after?.winner }));
      const change = before && after ? 'changed' : after ? 'added' : 'removed';
      return [{ build, release: deployer, name, change, ...valuesOf(before, after, includeSecrets), causes }];
    });
  });
}
