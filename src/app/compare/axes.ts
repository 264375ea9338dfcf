import type { SystemInfo } from '../../engine/catalog.ts';
import type { Settings, Side, View } from '../../engine/scenario.ts';
import { folderLabel } from '../ui/folder-names.ts';
import type { Overview } from '../worker/protocol.ts';

export type Sides = NonNullable<View['compare']>;

export interface Choice {
  readonly label: string;
  readonly side: Side;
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

const sets = (key: keyof Settings) => (side: Side) => Object.keys(side.settings ?? {}).join() === key;

export const isSameSide = (a: Side, b: Side): boolean => JSON.stringify(a.settings) === JSON.stringify(b.settings);

function overlayAxis({ kustomize }: Overview): Axis[] {
  const folders = [...new Set([...(kustomize?.roots ?? []), ...(kustomize?.folders ?? [])])];
  const other = folders.find((folder) => folder !== kustomize?.root);
  if (!kustomize || other === undefined) return [];
  const sideOf = (kustomizeRoot: string): Side => ({ settings: { kustomizeRoot } });
  const choices = folders.map((folder) => ({
    label: folder === '.' ? 'the top folder' : folderLabel(folder),
    side: sideOf(folder),
  }));
  const start = { left: sideOf(other), right: sideOf(kustomize.root) };
  return [{ id: 'overlays', title: 'two overlays', choices, start, holds: sets('kustomizeRoot') }];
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

function releaseAxis({ id, title, setting, offered, newest, activation }: SystemInfo, settings: Settings): Axis[] {
  const current = setting && (settings[setting] ?? newest);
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
export function axesOf(overview: Overview, systems: readonly SystemInfo[], settings: Settings): Axis[] {
  const isInvolved = ({ id }: SystemInfo): boolean => overview.systems.includes(id);
  const isChosen = ({ id, setting }: SystemInfo): boolean =>
    setting ? settings[setting] !== undefined : settings.webhooks?.includes(id) === true;
  const isBuiltIn = ({ id }: SystemInfo): boolean => id === 'kubernetes' || id === 'kustomize';
  const axesWhere = (test: (system: SystemInfo) => boolean): Axis[] =>
    systems
      .filter(test)
      .flatMap((system) =>
        system.activation === 'webhook' ? [webhookAxis(system, settings)] : releaseAxis(system, settings),
      );
  const all = [
    ...axesWhere((system) => !isBuiltIn(system) && isInvolved(system) && isChosen(system)),
    ...overlayAxis(overview),
    ...axesWhere((system) => !isBuiltIn(system) && isInvolved(system) && system.activation !== 'release'),
    ...axesWhere((system) => system.activation === 'release'),
    ...containerAxis(overview),
    ...axesWhere((system) => isInvolved(system) || system.activation === 'webhook'),
  ];
  return all.filter((axis, index) => all.findIndex(({ id }) => id === axis.id) === index);
}

export const axisOf = (axes: readonly Axis[], { left, right }: Sides): Axis | undefined =>
  axes.find((axis) => axis.holds(left) && axis.holds(right));
