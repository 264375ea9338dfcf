import { releaseDiffers } from '../api-server/releases.ts';
import { Store } from '../api-server/store.ts';
import { LIMITS } from '../limits.ts';
import type { Cluster } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import { at } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Workload } from '../model/pod.ts';
import { listed } from '../model/prose.ts';
import { isAtLeast, type ReleaseLine } from '../model/release.ts';
import { sameValue } from '../model/value.ts';
import type { Container } from '../report.ts';
import type { System } from '../systems/system.ts';
import { internSettings } from './check-scenario.ts';
import { runWorkload } from './run-workload.ts';
import { additionsOf, podIds } from './workload-set.ts';

type Containers = ReadonlyMap<string, { readonly container: Container; readonly workload: Workload }>;

/** A release on the far side of a boundary, and how to say where it begins: `before 1.9.0`. */
interface Step {
  readonly release: string;
  readonly words: string;
}

/** The other releases that can matter, as two walks away from the chosen one. */
function walksFrom(line: ReleaseLine, chosen: string): Step[][] {
  const boundaries = [...new Set(line.boundaries.map(({ from }) => from))];
  const oldest = line.offered.at(-1)?.version ?? chosen;
  const older = boundaries.map((from, index) => ({
    from,
    release: boundaries[index - 1] ?? oldest,
    words: `before ${from}`,
  }));
  return [
    older.filter(({ from }) => isAtLeast(chosen, from)).reverse(),
    boundaries.filter((from) => !isAtLeast(chosen, from)).map((from) => ({ release: from, words: `from ${from}` })),
  ];
}

function containersIn(release: string, system: System, line: ReleaseLine, before: Cluster): Containers {
  const settings = internSettings({ ...before.settings, [line.setting]: release }, before.caches);
  const view = new Store([], { settings, caches: before.caches }, before);
  const made = system.control?.(view) ?? {};
  const cluster = new Store(additionsOf(made, view), view, view);
  return new Map(
    [...podIds(made.workloads ?? [])].flatMap(([workload, podId]) =>
      runWorkload(workload, podId, cluster, new Map()).map(
        ({ id, container }) => [id, { container: container(), workload }] as const,
      ),
    ),
  );
}

/** The names whose values differ, each with whether a value of the user's is at stake on either side. */
function differences(here: Container, there: Container, { ownLayer }: System): Map<string, boolean> {
  const [ours, theirs] = [here, there].map(({ ownEnv }) => new Map(ownEnv.map((row) => [row.name, row])));
  const lost = new Set([...here.unset, ...there.unset].map(({ name }) => name));
  const found = new Map<string, boolean>();
  for (const { name } of [...here.ownEnv, ...there.ownEnv]) {
    const [a, b] = [ours?.get(name), theirs?.get(name)];
    if (!a || !b || !sameValue(a.value, b.value))
      found.set(name, lost.has(name) || [a, b].some((row) => row && (row.conflict || row.winner.layer !== ownLayer)));
  }
  return found;
}

function findingsFor(
  id: string,
  { container, workload }: { container: Container; workload: Workload },
  walks: readonly (readonly (readonly [Step, Containers])[])[],
  system: System,
  isChosen: boolean,
): Finding[] {
  const clauses = { warning: [] as string[], info: [] as string[] };
  const contested: string[] = [];
  for (const walk of walks) {
    const told = new Set<string>();
    for (const [{ words }, containers] of walk) {
      const other = containers.get(id)?.container;
      if (!other || other.status !== container.status) {
        clauses.info.push(`${words} it ${other?.status === 'starts' ? 'starts' : `is ${other?.status ?? 'not made'}`}`);
        break;
      }
      const fresh = [...differences(container, other, system)].filter(([name]) => !told.has(name) && told.add(name));
      for (const severity of ['warning', 'info'] as const) {
        const names = fresh.filter(([, isContested]) => isContested === (severity === 'warning')).map(([name]) => name);
        if (names.length > 0)
          clauses[severity].push(`${words} ${listed(names)} ${names.length > 1 ? 'differ' : 'differs'}`);
        if (severity === 'warning') contested.push(...names);
      }
    }
  }
  return (['warning', 'info'] as const)
    .filter((severity) => clauses[severity].length > 0)
    .map((severity) =>
      releaseDiffers({
        at: headOriginOf(at(workload.owner.node, 'metadata', 'name')),
        severity,
        summary: `For container ${container.container}, the release of ${system.title} matters: ${clauses[severity].join('; ')}.`,
        remedy: isChosen ? 'Compare the two before you change releases.' : 'Choose the release that your cluster runs.',
        variable: severity === 'warning' && contested.length === 1 ? contested[0] : undefined,
        containers: [id],
      }),
    );
}

/** Runs a controller again in each of its other releases, and says where the result would differ. */
export function compareReleases(system: System, before: Cluster, pods: number): Finding[] {
  const line = system.releases;
  if (!line || pods === 0) return [];
  if (pods > LIMITS.podsComparedByRelease) {
    const summary = `With more than ${LIMITS.podsComparedByRelease} of its pods, other releases of ${system.title} are not tried.`;
    return [
      releaseDiffers({
        at: undefined,
        severity: 'info',
        summary,
        remedy: 'Choose the release that your cluster runs.',
      }),
    ];
  }
  const chosen = line.chosen(before.settings);
  const walks = walksFrom(line, chosen).map((walk) =>
    walk
      .filter(({ release }) => isAtLeast(release, system.oldestCompared ?? '0'))
      .map((step) => [step, containersIn(step.release, system, line, before)] as const),
  );
  return [...containersIn(chosen, system, line, before)].flatMap(([id, here]) =>
    findingsFor(id, here, walks, system, before.settings[line.setting] !== undefined),
  );
}
