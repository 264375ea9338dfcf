import type { SystemInfo } from '../../engine/catalog.ts';
import type { Build } from '../../engine/report.ts';
import type { Settings, Side } from '../../engine/scenario.ts';
import { releaseOf } from '../environment/switches.ts';
import { folderLabel } from '../ui/folder-names.ts';
import { wordingOf } from '../worker/detections.ts';
import type { Overview } from '../worker/protocol.ts';

/** `opened` stands for the files as they were opened. A link cannot hold those, so it drops the field. */
export type Sides = Readonly<Record<'left' | 'right', Side & { readonly opened?: true }>>;

export interface Choice {
  readonly label: string;
  readonly side: Side;
  /** The files that it reads, which may be among the spare ones. */
  readonly needs?: readonly string[];
}

/** One thing in which two sides can differ. */
export interface Axis {
  readonly id: string;
  readonly title: string;
  /** What a side may be. Empty for containers, which have a picker of their own. */
  readonly choices: readonly Choice[];
  /** The pair to begin with. */
  readonly start: Sides;
  /** Whether a side is of this axis, even if it is none of `choices`. */
  holds(side: Side): boolean;
}

export const CONTAINERS = 'containers';
export const SINCE_OPENED = 'since-opened';

export const isSinceOpened = ({ left }: Sides): boolean => left.opened === true;

const EDITS: Axis = {
  id: SINCE_OPENED,
  title: 'as opened, against now',
  choices: [],
  start: { left: { opened: true }, right: {} },
  holds: () => false,
};

const sets = (key: keyof Settings) => (side: Side) => Object.keys(side.settings ?? {}).join() === key;

export const isSameSide = (a: Side, b: Side): boolean => JSON.stringify(a.settings) === JSON.stringify(b.settings);

function buildAxis({ builds, build, kustomize }: Overview, settings: Settings): Axis[] {
  // A folder of a cluster lacks what its Kustomization or Application adds, so it is no side by itself.
  const included = ((build.builder === 'kustomize' && kustomize?.folders) || []).map((id) => ({
    id,
    builder: 'kustomize',
    settings: { kustomizeRoot: id },
  }));
  // The chart on screen keeps its values files and flags.
  const all = [...builds.map((each) => (each.id === build.id ? build : each)), ...included].filter(
    ({ id }, at, list) => list.findIndex((each) => each.id === id) === at,
  );
  const others = all.filter(({ id }) => id !== build.id);
  const other = others.find(({ builder }) => builder === build.builder) ?? others[0];
  if (!other) return [];
  const sideOf = ({ settings: own }: Pick<Build, 'settings'>): Side => ({
    settings: {
      kustomizeRoot: null,
      ...(settings.helmArgs && { helmArgs: null }),
      ...(settings.destination && { destination: null }),
      ...own,
    },
  });
  const choices = all.map((each) => ({
    label: each.id === '.' ? 'the top folder' : folderLabel(each.id),
    side: sideOf(each),
  }));
  const areAlike = all.every(({ builder }) => builder === build.builder);
  const title = `two ${(areAlike && wordingOf(build.builder).plural) || 'builds'}`;
  const holds = (side: Side): boolean =>
    /^kustomizeRoot(?:,helmArgs|,destination)*$/.test(Object.keys(side.settings ?? {}).join());
  return [{ id: 'builds', title, choices, start: { left: sideOf(other), right: sideOf(build) }, holds }];
}

function containerAxis({ containers, chosen }: Overview): Axis[] {
  const other = containers.find(({ id }) => id !== chosen);
  if (!other) return [];
  const start = { left: { container: chosen }, right: { container: other.id } };
  const holds = (side: Side): boolean => side.container !== undefined && !side.settings;
  return [{ id: CONTAINERS, title: 'two containers', choices: [], start, holds }];
}

function webhookAxis({ id, title }: SystemInfo, settings: Settings): Axis {
  const others = (settings.webhooks ?? []).filter((each) => each !== id);
  const [left, right] = [{ settings: { webhooks: others } }, { settings: { webhooks: [...others, id] } }];
  const choices = [
    { label: `without ${title}`, side: left },
    { label: `with ${title}`, side: right },
  ];
  const holds = (side: Side): boolean => isSameSide(side, left) || isSameSide(side, right);
  return { id, title: `with and without ${title}`, choices, start: { left, right }, holds };
}

function releaseAxis(system: SystemInfo, settings: Settings): Axis[] {
  const { id, title, setting, offered, newest, activation } = system;
  const current = releaseOf(system, settings);
  if (!setting || !current) return [];
  const sideOf = (version: string | null): Side => ({ settings: { [setting]: version } });
  const versions = [...new Set([...offered.map(({ version }) => version), current])];
  const choices = versions.map((version) => ({ label: `${title} ${version}`, side: sideOf(version) }));
  const holds = sets(setting);
  if (activation === 'release') {
    const without = { label: `without ${title}`, side: sideOf(null) };
    const start = { left: without.side, right: sideOf(current) };
    return [{ id, title: `with and without ${title}`, choices: [without, ...choices], start, holds }];
  }
  const [older, newer] =
    current === newest ? [offered.at(-1)?.version ?? current, current] : [current, newest ?? current];
  return [{ id, title: `two ${title} releases`, choices, start: { left: sideOf(older), right: sideOf(newer) }, holds }];
}

/** What this scenario can be compared by, the most telling first. */
export function axesOf(
  overview: Overview,
  systems: readonly SystemInfo[],
  settings: Settings,
  ofChart: readonly Axis[],
): Axis[] {
  const isInvolved = ({ id }: SystemInfo): boolean => overview.systems.includes(id);
  const isChosen = ({ id, setting }: SystemInfo): boolean =>
    setting ? settings[setting] !== undefined : settings.webhooks?.includes(id) === true;
  const isBuiltIn = (system: SystemInfo): boolean => system.isBuiltIn;
  const axesWhere = (test: (system: SystemInfo) => boolean): Axis[] =>
    systems
      .filter(test)
      .flatMap((system) =>
        system.activation === 'webhook' ? [webhookAxis(system, settings)] : releaseAxis(system, settings),
      );
  const all = [
    ...axesWhere((system) => !isBuiltIn(system) && isInvolved(system) && isChosen(system)),
    ...ofChart,
    ...buildAxis(overview, settings),
    ...axesWhere((system) => !isBuiltIn(system) && isInvolved(system) && system.activation !== 'release'),
    ...axesWhere((system) => system.activation === 'release'),
    ...containerAxis(overview),
    EDITS,
    ...axesWhere((system) => isInvolved(system) || system.activation === 'webhook'),
  ];
  return all.filter((axis, index) => all.findIndex(({ id }) => id === axis.id) === index);
}

/** The axis that has both sides among its choices or, failing that, one that they are of. */
export function axisOf(axes: readonly Axis[], sides: Sides): Axis | undefined {
  const { left, right } = sides;
  if (isSinceOpened(sides)) return EDITS;
  const holding = axes.filter((axis) => axis.holds(left) && axis.holds(right));
  const offers = ({ choices }: Axis): boolean =>
    [left, right].every((side) => choices.some((choice) => isSameSide(choice.side, side)));
  return holding.find(offers) ?? holding[0];
}
