import { listSystems, type SystemInfo } from '../../catalog.ts';
import { defaultRelease, isAtLeast, parseRelease } from '../../model/release.ts';
import type { Container, Report, Row } from '../../report.ts';
import { defaultEngine, resolve } from '../../resolve.ts';
import type { Scenario, Side } from '../../scenario.ts';
import { settingsOf } from '../compare.ts';
import { pairContainers } from '../pair-containers.ts';

/** The same files under one other setting. */
export interface Alternative {
  /** The subject of "… would give": `vcluster`, `OLM 0.27.0`. */
  readonly title: string;
  /** What to lay over the scenario's settings. */
  readonly settings: NonNullable<Side['settings']>;
  readonly rows: ReadonlyMap<string, Row>;
}

type Variation = Omit<Alternative, 'rows'>;

/** Each alternative costs a whole resolve, so a large input gets only the first few. */
const MOST_CHARACTERS = 4 * 1024 * 1024;
const FEWEST_ALTERNATIVES = 1;
const MOST_ALTERNATIVES = 32;

function switches(
  { id, title, activation, setting, newest }: SystemInfo,
  { settings }: Scenario,
  report: Report,
): Variation[] {
  if (activation === 'release' && setting) {
    const isOn = settings?.[setting] !== undefined;
    return [{ title: isOn ? `a cluster without ${title}` : title, settings: { [setting]: isOn ? null : newest } }];
  }
  if (activation !== 'webhook' || !report.systems.includes(id)) return [];
  const others = (settings?.webhooks ?? []).filter((each) => each !== id);
  const isOn = settings?.webhooks?.includes(id);
  return [
    {
      title: isOn ? `a cluster without ${title}` : `the webhook of ${title}`,
      settings: { webhooks: isOn ? others : [...others, id] },
    },
  ];
}

/** The newest offered release from each span between two boundaries, but for the span in use. */
function otherReleases(system: SystemInfo, { settings }: Scenario, report: Report): Variation[] {
  const { id, title, activation, setting, offered, boundaries } = system;
  const isInUse = id === 'kubernetes' || report.systems.includes(id);
  const chosen =
    setting &&
    (settings?.[setting] ?? (activation === 'release' ? undefined : defaultRelease(system, settings?.complete)));
  const release = chosen && parseRelease(String(chosen));
  if (!setting || !isInUse || !release) return [];
  const spanOf = (version: string): number => boundaries.filter(({ from }) => isAtLeast(version, from)).length;
  return offered
    .filter(({ version }, index) => offered.findIndex((each) => spanOf(each.version) === spanOf(version)) === index)
    .filter(({ version }) => spanOf(version) !== spanOf(release))
    .map(({ version }) => ({ title: `${title} ${version}`, settings: { [setting]: version } }));
}

function variationsOf(scenario: Scenario, report: Report): Variation[] {
  const systems = listSystems();
  const roots = report.kustomize?.roots.filter((root) => root !== report.kustomize?.root) ?? [];
  const size = Object.values(scenario.files).reduce((sum, text) => sum + text.length, 1);
  return [
    ...systems
      .toSorted((a, b) => Number(b.activation === 'release') - Number(a.activation === 'release'))
      .flatMap((system) => switches(system, scenario, report)),
    ...roots
      .slice(0, MOST_ALTERNATIVES / 4)
      .map((root) => ({ title: `overlay ${root}`, settings: { kustomizeRoot: root } })),
    ...systems.toReversed().flatMap((system) => otherReleases(system, scenario, report)),
  ].slice(0, Math.max(FEWEST_ALTERNATIVES, Math.min(MOST_ALTERNATIVES, Math.floor(MOST_CHARACTERS / size))));
}

/** What a container would get with a system switched, from another overlay, or in another release. */
export function alternativesOf(scenario: Scenario, report: Report, { id }: Container): readonly Alternative[] {
  const alternativesByReport = defaultEngine.caches.weak<
    Report,
    { id: string; scenario: Scenario; alternatives: readonly Alternative[] }
  >(alternativesOf);
  const known = alternativesByReport.get(report);
  if (known?.id === id && known.scenario.files === scenario.files) return known.alternatives;
  const alternatives = variationsOf(scenario, report).flatMap((variation) => {
    const other = resolve({ ...scenario, settings: settingsOf(scenario, variation) });
    const twin = pairContainers(report, other, id)[0]?.[1];
    return twin && twin.status !== 'rejected'
      ? [{ ...variation, rows: new Map(twin.env.map((row) => [row.name, row])) }]
      : [];
  });
  alternativesByReport.set(report, { id, scenario, alternatives });
  return alternatives;
}
