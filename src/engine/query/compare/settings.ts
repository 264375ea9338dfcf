import type { SystemInfo } from '../../catalog.ts';
import { counted, listed } from '../../model/prose.ts';
import { defaultRelease, isAtLeast, parseRelease } from '../../model/release.ts';
import type { Report } from '../../report.ts';
import type { Settings } from '../../scenario.ts';
import type { ComparedSide } from './types.ts';

export interface SettingsDifference {
  /** For each side, its settings that the other does not share, in words. */
  readonly labels: readonly [string[], string[]];
  readonly boundaries: readonly string[];
}

function releaseOf(system: SystemInfo, settings: Settings): string | undefined {
  const { setting, activation } = system;
  const chosen = setting && settings[setting];
  return chosen
    ? parseRelease(String(chosen))
    : activation === 'release'
      ? undefined
      : defaultRelease(system, settings.complete);
}

function systemLabel(system: SystemInfo, settings: Settings): string {
  const { id, title, activation } = system;
  if (activation === 'webhook') return `${settings.webhooks?.includes(id) ? 'with' : 'without'} ${title}`;
  const release = releaseOf(system, settings);
  return release ? `${title} ${release}` : `without ${title}`;
}

type Built = Pick<ComparedSide, 'settings' | 'report'>;

/** The build, and for a chart its version and values. No flag's text is quoted, since it may be a secret. */
function buildLabels({ build, helm }: Report): [build: string, values: string] {
  const release = build.builder === 'helm' ? helm?.releases[0] : undefined;
  if (!release) return [build.id, ''];
  const files = release.layers.flatMap(({ kind, path }) => (kind === 'file' && path ? path : []));
  const flags = release.layers.filter(({ kind }) => kind === 'flag').length;
  const given = [...files, ...(flags > 0 ? [counted(flags, 'flag')] : [])];
  return [
    `${build.id} ${release.chart?.version ?? ''}`.trim(),
    given.length > 0 ? `with ${listed(given)}` : 'with default values',
  ];
}

/** One label for each setting, so that two lists differ exactly where the settings do. */
const labelsOf = ({ settings, report }: Built, systems: readonly SystemInfo[]): string[] => [
  ...buildLabels(report),
  ...systems.map((system) => systemLabel(system, settings)),
  `namespace ${settings.namespace ?? 'default'}`,
  settings.complete ? 'the whole cluster' : 'part of a cluster',
  settings.serverSideApply === undefined ? '' : `${settings.serverSideApply ? 'server' : 'client'}-side apply`,
];

export function describeSettings(
  [left, right]: readonly [Built, Built],
  systems: readonly SystemInfo[],
): SettingsDifference {
  const [before, after] = [labelsOf(left, systems), labelsOf(right, systems)];
  const boundaries = systems.flatMap((system) => {
    const [one, other] = [releaseOf(system, left.settings), releaseOf(system, right.settings)];
    if (!one || !other) return [];
    return system.boundaries
      .filter(({ from }) => isAtLeast(one, from) !== isAtLeast(other, from))
      .map(({ from, change }) => `From ${system.title} ${from}: ${change}`);
  });
  return {
    labels: [
      before.filter((label, at) => label && label !== after[at]),
      after.filter((label, at) => label && label !== before[at]),
    ],
    boundaries,
  };
}
