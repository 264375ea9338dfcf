import type { SkippedVariable } from '../../../model/helm-summary.ts';
import { headOriginOf, type Origin, originOf } from '../../../model/origin.ts';
import type { Candidate } from '../../../report.ts';
import type { Rendered } from '../render/render-release.ts';
import { childAt, pathText, type Step, startsWith } from '../values/paths.ts';
import { pathOfMissing } from '../values/release-values.ts';
import type { PrintedContainer } from './printed.ts';

export interface Followers {
  readonly variables: readonly string[];
  readonly containers: readonly string[];
}

const idOf = (place: Partial<Origin> | undefined): string => `${place?.file}:${place?.line}:${place?.column}`;

/** The variables whose text some paths of the values give, or that they switch on. */
export function followersOf(
  { release, run }: Rendered,
  printed: readonly PrintedContainer[],
  skipped: () => readonly SkippedVariable[],
  paths: readonly (readonly Step[])[],
): Followers {
  if (paths.length === 0) return { variables: [], containers: [] };
  const texts = new Set(paths.map(pathText));
  const nodes = paths.flatMap((path) => childAt(release.values, path) ?? []);
  const written = new Set(
    nodes.flatMap((node) => (node.type === 'scalar' ? originOf(node) : headOriginOf(node)) ?? []).map(idOf),
  );
  const names = new Set(paths.flat());
  const leadsThere = (lacking: readonly Step[] | undefined): boolean =>
    !!lacking && paths.some((path) => startsWith(path, lacking));
  const asked = new Set(
    run.usage.missing
      .filter((key) => names.has(key.key) && leadsThere(pathOfMissing(release, key)))
      .map((key) => idOf(originOf(key.at))),
  );
  const follows = (winner: Candidate): boolean => {
    const fallbacks = (winner.tests ?? []).filter(({ keyword }) => keyword === 'default' || keyword === 'coalesce');
    return (
      [winner, ...(winner.inputs ?? []), ...fallbacks.flatMap(({ values }) => values)].some((each) =>
        written.has(idOf(each)),
      ) || [winner, ...fallbacks].some(({ missing = [] }) => missing.some((each) => asked.has(idOf(each))))
    );
  };
  const pairs = [
    ...printed.flatMap(({ container: { id, ownEnv } }) =>
      ownEnv.filter(({ winner }) => follows(winner)).map(({ name }) => ({ id, name })),
    ),
    ...skipped()
      .filter(({ switches }) => switches.some(({ path }) => texts.has(path)))
      .flatMap(({ name, containers = [] }) => containers.map((id) => ({ id, name }))),
  ];
  return {
    variables: [...new Set(pairs.map(({ name }) => name))],
    containers: [...new Set(pairs.map(({ id }) => id))],
  };
}
