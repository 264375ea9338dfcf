import { writtenText } from '../../../fixes/edits.ts';
import { derived } from '../../../model/caches.ts';
import type { ValuesKey } from '../../../model/helm-summary.ts';
import type { Node } from '../../../model/node.ts';
import { headOriginOf, originOf, placeOf, placeText } from '../../../model/origin.ts';
import type { SkippedBranch } from '../../../template/usage.ts';
import { type Choice, placedCharts } from '../chart/dependencies.ts';
import type { Run } from '../render/run-templates.ts';
import type { Layer } from '../values/layers.ts';
import { childAt, pathText, type Step, startsWith, walk } from '../values/paths.ts';
import type { ReleaseValues } from '../values/release-values.ts';
import { type Mentions, mentionsIn } from './mentions.ts';
import { Reached } from './reached.ts';
import { Readers } from './readers.ts';
import { nearestFirst, nearness, switchesOf, switchesText } from './switches.ts';

export type Fate = Pick<ValuesKey, 'fate' | 'reason' | 'cause'>;

const mentionsOfBranch = derived(({ texts }: SkippedBranch): Mentions => mentionsIn(texts.map(writtenText).join('\n')));

/** What one render did with the values. */
export class Reading {
  readonly release: ReleaseValues;
  readonly #run: Run;
  readonly #charts: ReadonlySet<string>;
  readonly #absent: readonly { readonly path: readonly Step[]; readonly choice: Choice }[];
  readonly #readers: Readers;
  readonly #switchesOf = derived(({ conditions }: SkippedBranch) => switchesOf(this.release, conditions));
  #reached: Reached | undefined;

  constructor(release: ReleaseValues, run: Run) {
    this.release = release;
    this.#run = run;
    this.#readers = new Readers(release);
    const placed = placedCharts(release.installed);
    this.#charts = new Set(placed.map(({ prefix }) => pathText(prefix)));
    const choices = placed.flatMap(({ installed, prefix }) =>
      installed.choices.map((choice) => ({ path: [...prefix, choice.name], choice })),
    );
    this.#absent = choices.filter(({ path }) => !this.#charts.has(pathText(path)));
  }

  /** It takes a pass over all values, which a user whose keys are all read never needs. */
  get reached(): Reached {
    this.#reached ??= new Reached(this.release, this.#run, this.#charts);
    return this.#reached;
  }

  /** True where a template reached this text, here or at another path, as through an anchor or `import-values`. */
  isReached(node: Node, path: readonly Step[]): boolean {
    const { read, readWhole } = this.#run.usage;
    let held: Node | undefined = this.release.values;
    for (const step of path) {
      held = childAt(held, [step]);
      if (held && readWhole.has(held)) return true;
    }
    return (held !== undefined && read.has(held)) || this.reached.has(node, path);
  }

  /** For a leaf that a stronger layer has taken the place of, and for a null that has removed one. */
  overridden(leaf: Node, path: readonly Step[], layer: Layer): Fate | undefined {
    if (this.reached.present.get(leaf)) return undefined;
    for (let end = 1; end <= path.length; end += 1) {
      const parent = childAt(this.release.values, path.slice(0, end - 1));
      const node = childAt(parent, path.slice(end - 1, end));
      const by =
        node ?? (parent?.type === 'map' ? parent.lost?.findLast(({ key }) => key === path[end - 1])?.cause : undefined);
      if (node?.type === 'map' && (end < path.length || leaf.type === 'map')) continue;
      if (!node && by?.source === leaf.source && by?.start === leaf.start)
        return { fate: 'read', reason: 'It takes away what a weaker layer gives.' };
      if (!by || by.source === leaf.source || node?.writer === layer.writer) return undefined;
      const cause = headOriginOf(by);
      const what = !node ? 'The null' : node.type === 'list' ? 'The list' : 'The value';
      const rule = node?.type === 'list' && typeof path[end] === 'number' ? ' Helm merges maps, but never lists.' : '';
      return {
        fate: 'overridden',
        reason: `${what} at ${placeText(cause)} takes ${node ? 'its place' : 'it away'}.${rule}`,
        cause,
      };
    }
    return undefined;
  }

  /** For a key that is under a subchart which is switched off or absent. */
  #ofAbsentChart(path: readonly Step[]): Fate | undefined {
    const own = this.#absent.find((each) => startsWith(path, each.path));
    const { choice } = own ?? (path[0] === 'global' ? this.#absent[0] : undefined) ?? {};
    if (!choice) return undefined;
    if (!choice.chart)
      return { fate: 'unknown', reason: `The chart ${choice.name}, which may read it, is not among the files.` };
    if (!own) return undefined;
    const switches = switchesOf(this.release, [{ values: choice.switches, missing: [] }]);
    const reason = `The subchart ${choice.name} is switched off${switches.length > 0 ? ` by ${switchesText(switches)}` : ''}.`;
    return { fate: 'switched-off', reason, cause: headOriginOf(choice.switches[0]) };
  }

  /** Of the branches that name a key, the one whose switch is nearest to it. */
  #switchedOff(test: (mentions: Mentions) => boolean, name: string, path: readonly Step[]): Fate | undefined {
    const branches = this.#run.usage.skipped.filter(
      (branch) => branch.names.has(name) && test(mentionsOfBranch(branch)),
    );
    let best: { fate: Fate; rank: number } | undefined;
    for (const branch of branches) {
      const switches = nearestFirst(this.#switchesOf(branch), path);
      const [first, at] = [switches[0], originOf(branch.decision.test?.at)];
      if (!first || !at || (best && nearness(first, path) <= best.rank)) continue;
      const reason = `Only a branch that is not taken may read it: ${placeText(at)} depends on ${switchesText(switches)}.`;
      best = { fate: { fate: 'switched-off', reason, cause: placeOf(first) ?? at }, rank: nearness(first, path) };
    }
    if (best) return best.fate;
    return branches.length > 0 ? UNUSED_BRANCH : undefined;
  }

  /**
   * For the outermost key that no template reached. It is `unread` only where no text of the chart could read it with
   * other values. `isMisspelt` leaves out the branches that would take its parent whole.
   */
  unreached(path: readonly Step[], isMisspelt = false): Fate {
    const ofChart = this.#ofAbsentChart(path);
    if (ofChart) return ofChart;
    const [name, parent] = [path.at(-1), path.slice(0, -1)];
    const isTop = this.#charts.has(pathText(parent));
    // A map or list that is only tested or counted is true because of what it holds.
    if (
      typeof name !== 'string' ||
      (!isTop && !this.reached.opened.has(pathText(parent)) && parent.at(-1) !== 'global')
    )
      return TESTED;
    const above = parent
      .filter((step, index) => typeof step === 'string' && !this.#charts.has(pathText(parent.slice(0, index + 1))))
      .map(String);
    const owner = isTop ? 'Values' : String(above.at(-1));
    const readers = this.#readers.of(path);
    const isPassedOn =
      !isTop && [...readers.own, ...readers.above].some(({ passedOn }) => above.some((each) => passedOn.has(each)));
    const names = ({ owners, passedOn }: Mentions): boolean => {
      const found = owners.get(name);
      return (
        !!found &&
        (found.has(owner) ||
          found.has(String(parent.at(-1))) ||
          (found.has('') && (isPassedOn || passedOn.has('Values'))))
      );
    };
    // To the charts above, a subchart's values stand under its name.
    const namesFromAbove = (mentions: Mentions): boolean =>
      isTop ? [String(parent.at(-1)), ''].some((each) => mentions.owners.get(name)?.has(each)) : names(mentions);
    if (readers.own.some(names) || readers.above.some(namesFromAbove))
      return this.#switchedOff(names, name, path) ?? UNUSED_BRANCH;
    const wholes = isMisspelt ? [] : above.toReversed();
    const whole = wholes
      .map((each) => this.#switchedOff(({ passedOn }) => passedOn.has(each), each, path))
      .find(Boolean);
    return whole ?? { fate: 'unread', reason: `No template reads ${pathText(path)}.` };
  }
}

const UNUSED_BRANCH: Fate = {
  fate: 'switched-off',
  reason: 'Only a part of the chart that these values do not use may read it.',
};
const TESTED: Fate = {
  fate: 'switched-off',
  reason: 'With these values a template only tests the map or list that holds it.',
};

/** Calls `visit` for each outermost key of a layer that no template reached. */
export function eachUnreached(
  reading: Reading,
  layer: Layer,
  visit: (node: Node, path: readonly Step[]) => void,
): void {
  walk(
    layer.values,
    (node, path) => {
      if (path.length === layer.prefix.length || (path.at(-1) === 'global' && node.type === 'map')) return true;
      if (reading.isReached(node, path)) return true;
      visit(node, path);
      return false;
    },
    layer.prefix,
  );
}
