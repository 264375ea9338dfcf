import { type Caveat, hidesContainers, mergeCaveats } from '../model/caveat.ts';
import { placeOf } from '../model/origin.ts';
import type { Container, Report, Row, Word } from '../report.ts';
import { withoutNames } from '../secrecy/masked.ts';
import { ContainerComparer } from './compare/containers.ts';
import type { ContainerComparison, VariableChange } from './compare/types.ts';
import { valuesOf } from './diff/masking.ts';
import type { Change, ContainerChange, EditedLine, Revision } from './diff/types.ts';

/** Where a cluster differs from its files. As in `kubectl diff`, `before` is the cluster and `after` the files. */
export interface Drift {
  readonly changes: readonly Change[];
  readonly arguments: readonly Change[];
  readonly containers: readonly ContainerChange[];
  /** How many containers both have. */
  readonly compared: number;
  /** The workloads of the same namespaces that the files do not have: `shop/Deployment/worker`. */
  readonly others: readonly string[];
  readonly caveats: readonly Caveat[];
}

const workloadOf = ({ namespace, kind, workload }: Container): string => `${namespace}/${kind}/${workload}`;

function linesOf(
  sides: Partial<Record<Revision, Pick<Row['winner'] | Word | Container, 'file' | 'line'>>>,
): EditedLine[] {
  return (['after', 'before'] as const).flatMap((side) => {
    const { file, line } = sides[side] ?? {};
    return file === undefined || line === undefined ? [] : { side, file, line };
  });
}

/** Both sides have the cluster's Services, and only the files may have a Dockerfile. */
const isOwn = ({ left, right, link }: VariableChange): boolean =>
  !link && [left, right].some((row) => row && !['image', 'runtime'].includes(row.winner.layer));

function changesOf(
  pair: ContainerComparison,
  names: Pick<Change, 'build' | 'container'>,
  isShown: boolean,
): Change[][] {
  return [
    [...pair.variables, ...pair.unsettled].filter(isOwn).map(({ name, change, left, right, dependsOn }) => ({
      ...names,
      name,
      change,
      ...valuesOf(left, right, isShown),
      causes: linesOf({ before: left?.winner, after: right?.winner }),
      dependsOn,
    })),
    pair.words.map(({ field, index, left, right }) => {
      const isOpen = left && right && [left, right].some(({ value }) => typeof value !== 'string');
      return {
        ...names,
        name: `${field}[${index}]`,
        change: left && right ? 'changed' : right ? 'added' : 'removed',
        ...valuesOf(left, right, isShown),
        causes: linesOf({ before: left, after: right }),
        dependsOn: isOpen ? ['a part that is not known'] : undefined,
      };
    }),
  ];
}

/**
 * Holds the report on a live cluster against that on one build. `wasListed` tells the workloads that the cluster's report
 * would have if they existed.
 */
export function findDrift(
  live: Report,
  written: Report,
  wasListed: (container: Container) => boolean,
  includeSecrets: boolean,
): Drift {
  const comparer = new ContainerComparer(live, written);
  const running = new Map(live.containers.map((container) => [container.id, container]));
  const [changes, words, containers, caveats]: [Change[], Change[], ContainerChange[], Caveat[]] = [[], [], [], []];
  const compared = new Set<string>();
  const build = written.build.id;
  for (const after of written.containers) {
    const before = running.get(after.id);
    const names = { build, container: after.id };
    const causes = linesOf({ before, after });
    if (before) {
      compared.add(after.id);
      const [variables = [], items = []] = changesOf(comparer.compare([before, after]), names, includeSecrets);
      changes.push(...variables);
      words.push(...items);
      if (before.status === after.status) continue;
      const told = (status: string): string => (status === 'starts' ? status : `is ${status}`);
      const message = `${told(before.status)} in the cluster, and ${told(after.status)} by the files.`;
      containers.push({ ...names, change: 'status', before: before.status, after: after.status, message, causes });
    } else if (wasListed(after)) {
      containers.push({ ...names, change: 'added', after: after.status, message: 'is not in the cluster.', causes });
    } else {
      const message = `${after.kind} ${after.workload} was not read from the cluster, so it is not compared.`;
      caveats.push({ ...placeOf(after), message, containers: [after.id] });
    }
  }
  const workloads = new Set(written.containers.map(workloadOf));
  const rest = live.containers.filter(({ id }) => !compared.has(id));
  for (const before of rest.filter((each) => workloads.has(workloadOf(each)))) {
    const [message, causes] = ['is only in the cluster.', linesOf({ before })];
    containers.push({ build, container: before.id, change: 'removed', before: before.status, message, causes });
  }
  const isNear = (caveat: Caveat): boolean =>
    hidesContainers(caveat) || (caveat.containers ?? []).some((id) => compared.has(id));
  const drift = {
    changes,
    arguments: words,
    containers,
    compared: compared.size,
    others: [...new Set(rest.map(workloadOf))].filter((each) => !workloads.has(each)),
    caveats: mergeCaveats(
      [...caveats, ...[...written.caveats, ...live.caveats].filter(isNear)],
      ({ message }) => message,
    ),
  };
  return includeSecrets ? drift : withoutNames(drift, [...(live.secretNames ?? []), ...(written.secretNames ?? [])]);
}
