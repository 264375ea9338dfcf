import type { SystemInfo } from '../../catalog.ts';
import { isAtLeast, parseRelease } from '../../model/release.ts';
import type { Settings } from '../../scenario.ts';

export interface SettingsDifference {
  /** For each side, its settings that the other does not share, in words. */
  readonly labels: readonly [string[], string[]];
  readonly boundaries: readonly string[];
}

function releaseOf({ setting, activation, newest }: SystemInfo, settings: Settings): string | undefined {
  const chosen = setting && settings[setting];
  return chosen ? parseRelease(String(chosen)) : activation === 'release' ? undefined : newest;
}

function systemLabel(system: SystemInfo, settings: Settings): string {
  const { id, title, activation } = system;
  if (activation === 'webhook') return `${settings.webhooks?.includes(id) ? 'with' : 'without'} ${title}`;
  const release = releaseOf(system, settings);
  return release ? `${title} ${release}` : `without ${title}`;
}

/** One label for each setting, so that two lists differ exactly where the settings do. */
const labelsOf = (settings: Settings, systems: readonly SystemInfo[]): string[] => [
  settings.kustomizeRoot ?? 'the default kustomize root',
  ...systems.map((system) => systemLabel(system, settings)),
  `namespace ${settings.namespace ?? 'default'}`,
  settings.complete ? 'the whole cluster' : 'part of a cluster',
];

export function describeSettings(
  [left, right]: readonly [Settings, Settings],
  systems: readonly SystemInfo[],
): SettingsDifference {
  const [before, after] = [labelsOf(left, systems), labelsOf(right, systems)];
  const boundaries = systems.flatMap((system) => {
    const [one, other] = [releaseOf(system, left), releaseOf(system, right)];
    if (!one || !other) return [];
    return system.boundaries
      .filter(({ from }) => isAtLeast(one, from) !== isAtLeast(other, from))
      .map(({ from, change }) => `From ${system.title} ${from}: ${change}`);
  });
  return {
    labels: [before.filter((label, at) => label !== after[at]), after.filter((label, at) => label !== before[at])],
    boundaries,
  };
}
