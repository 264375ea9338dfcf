import type { Origin } from '../../../engine/model/origin.ts';
import { counted, listed } from '../../../engine/model/prose.ts';
import type { Change, Diff, EditedLine, IdleEdit, Revision, ValuesChange } from '../../../engine/query/diff/index.ts';
import { CHART } from '../../../engine/query/diff/types.ts';

/** A file of one revision as the reader knows it. */
export type PathOf = (side: Revision, file: string) => string;

/** One change, wherever it is the same. */
export interface Spread extends Pick<Change, 'name' | 'change' | 'before' | 'after' | 'secret' | 'dependsOn'> {
  /** Containers or releases, each with its build where there are several. */
  readonly reach: string[];
  /** Those of them whose running pods keep the old value. */
  readonly stale: string[];
}

/** All that the same edited lines cause. */
export interface Entry {
  readonly title: string;
  readonly spreads: Spread[];
}

export const SIGNS = { added: '+', removed: '-', changed: '~' } as const;

const MOST_PLACES = 4;

function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}

/** What the text and the Markdown of a diff both say, in their order. */
export class Outline {
  readonly #diff: Diff;
  readonly #pathOf: PathOf;

  constructor(diff: Diff, pathOf: PathOf) {
    this.#diff = diff;
    this.#pathOf = pathOf;
  }

  place(side: Revision, { file, line }: Partial<Origin>): string {
    return file === undefined ? '' : `${this.#pathOf(side, file)}:${line}`;
  }

  causes(lines: readonly EditedLine[]): string {
    const runs: { first: EditedLine; last: number }[] = [];
    for (const each of lines) {
      const run = runs.at(-1);
      if (run?.first.side === each.side && run.first.file === each.file && run.last + 1 === each.line) run.last += 1;
      else runs.push({ first: each, last: each.line });
    }
    const places = runs.map(
      ({ first, last }) =>
        `${this.place(first.side, first)}${last > first.line ? `-${last}` : ''}${first.side === 'before' ? ' (removed)' : ''}`,
    );
    return listed(places, MOST_PLACES) || 'No single line';
  }

  where(at: Pick<Change, 'build' | 'container'> | ValuesChange): string {
    const name = 'release' in at ? at.release : at.container;
    const { compared, skipped } = this.#diff.builds;
    return compared.length + skipped.length > 1 ? `${name} (${at.build})` : name;
  }

  /** `3 containers: a, b and c`, or the only one. */
  reach(names: readonly string[], most: number, noun = 'container'): string {
    return names.length === 1 ? `${names[0]}` : `${counted(names.length, noun)}: ${listed(names, most)}`;
  }

  #entries(changes: readonly (Change | ValuesChange)[]): Entry[] {
    return grouped(changes, ({ causes }) => JSON.stringify(causes)).map((caused) => ({
      title: this.causes(caused[0].causes),
      spreads: grouped(caused, ({ name, before, after, dependsOn }) =>
        JSON.stringify([name, before, after, dependsOn]),
      ).map((same) => ({
        ...same[0],
        reach: same.map((each) => this.where(each)),
        stale: same.flatMap((each) => ('restarts' in each && each.restarts === false ? this.where(each) : [])),
      })),
    }));
  }

  /** The containers that come or go, whose variables are no edits of their own. */
  #isWhole(): (change: Change) => boolean {
    const whole = this.#diff.containers.filter(({ change }) => change === 'added' || change === 'removed');
    const ids = new Set(whole.map(({ build, container }) => `${build}\n${container}`));
    return ({ build, container }) => ids.has(`${build}\n${container}`);
  }

  /** Without `isAll`, Service links and the variables of containers that come or go are only counted. */
  entries(isAll: boolean): Entry[] {
    const isWhole = this.#isWhole();
    const changes = [...this.#diff.changes, ...this.#diff.arguments];
    return this.#entries(isAll ? changes : changes.filter((change) => !change.link && !isWhole(change)));
  }

  /** Without `isAll`, a release that comes or goes is told by its chart alone. */
  valuesEntries(isAll: boolean): Entry[] {
    const { values } = this.#diff;
    const whole = values.filter(({ name, change }) => name === CHART && change !== 'changed');
    const names = new Set(whole.map((each) => this.where(each)));
    return this.#entries(values.filter((each) => isAll || each.name === CHART || !names.has(this.where(each))));
  }

  /** Those that will not start come first. */
  containers(): { names: string[]; message: string; causes: string; isGrave: boolean }[] {
    const counts = new Map(
      grouped(this.#diff.changes, (each) => this.where(each)).map((own) => [this.where(own[0]), own]),
    );
    const entries = this.#diff.containers.map((each) => {
      const isWhole = each.change === 'added' || each.change === 'removed';
      const names = (isWhole && counts.get(this.where(each))?.map(({ name }) => name)) || [];
      const variables = names.length > 0 ? ` It ${each.change === 'added' ? 'has' : 'had'} ${listed(names, 8)}.` : '';
      const stale =
        each.restarts === false && each.after !== 'starts' ? ' Its running pods stay until they are replaced.' : '';
      const isGrave = each.after !== undefined && each.after !== 'starts';
      return {
        name: this.where(each),
        message: each.message + variables + stale,
        causes: this.causes(each.causes),
        isGrave,
      };
    });
    return grouped(entries, ({ message, causes }) => message + causes)
      .map((same) => ({ ...same[0], names: same.map(({ name }) => name) }))
      .sort((a, b) => Number(b.isGrave) - Number(a.isGrave));
  }

  /** A sentence on the Service links that change, if any do. */
  links(): string | undefined {
    const links = this.#diff.changes.filter(({ link }) => link);
    const [names, containers] = [
      new Set(links.map(({ name }) => name)),
      new Set(links.map((each) => this.where(each))),
    ];
    if (names.size === 0) return undefined;
    return `${counted(names.size, 'Service link')} of ${counted(containers.size, 'container')} will change as pods are replaced: ${listed([...names])}.`;
  }

  idleText({ name, reason, winner, side, misses, reachesOthers }: IdleEdit, most: number): string {
    const where =
      misses.length > 0
        ? this.reach(
            misses.map((each) => this.where(each)),
            most,
          )
        : '';
    const verdict = reachesOthers ? `does not reach ${where}.` : `does nothing${where && `: it loses in ${where}`}.`;
    return `The edit ${name ? `of ${name} ` : ''}${verdict} ${reason}${winner ? ` See ${this.place(side, winner)}.` : ''}`;
  }

  /** One or two sentences. It says that nothing changes only where nothing unknown could. */
  summary(): string {
    const { changes, arguments: words, containers, values, builds, caveats } = this.#diff;
    const own = [...changes.filter(({ link }) => !link), ...words];
    const reached = new Set([...own, ...containers].map((each) => this.where(each))).size;
    const names = new Set(own.map(({ name }) => name)).size;
    const isPartial = caveats.length > 0 || values.length > 0;
    const what =
      reached > 0
        ? `${counted(reached, 'container')} ${reached === 1 ? 'changes' : 'change'}${names > 0 ? `, in ${counted(names, 'value')}` : ''}.`
        : builds.failed.length > 0 || values.length > 0
          ? 'What changes in the containers is not known.'
          : changes.length > 0
            ? 'Only Service links change.'
            : `No environment changes${isPartial ? ' in the containers that are known' : ''}.`;
    const failed = builds.failed.length > 0 ? ` ${counted(builds.failed.length, 'build')} could not be compared.` : '';
    const skipped = builds.skipped.length;
    const scope =
      skipped === 0
        ? ''
        : builds.compared.length === 0
          ? ' No build reads an edited file.'
          : ` ${skipped} of ${counted(skipped + builds.compared.length, 'build')} read${skipped === 1 ? 's' : ''} no edited file.`;
    return what + failed + scope;
  }

  /** What follows a change, in words. */
  notes({ secret, change, dependsOn, reach, stale }: Spread, most: number): string[] {
    const which = stale.length === reach.length ? '' : ` of ${this.reach(stale, most)}`;
    return [
      ...(secret && change === 'changed' && !dependsOn ? ['A secret value changes.'] : []),
      ...(dependsOn ? [`It may change or not: that depends on ${listed(dependsOn)}.`] : []),
      ...(stale.length > 0
        ? [`This restarts no pod${which}: running pods keep the old value until they are replaced.`]
        : []),
    ];
  }
}
