import type { Node } from '../../../model/node.ts';
import { placedCharts } from '../chart/dependencies.ts';
import type { Run } from '../render/run-templates.ts';
import { ByPlace, childrenOf, pathText, type Step, walk } from '../values/paths.ts';
import { pathOfMissing, type ReleaseValues } from '../values/release-values.ts';

/** The paths and the texts of the values that one render came to. */
export class Reached {
  /** The paths that a template asked for, whether or not the values have them. */
  readonly asked = new Map<string, readonly Step[]>();
  /** Maps of which a template asked for some key. */
  readonly opened = new Set<string>();
  /** The texts that are a part of `.Values`. */
  readonly present = new ByPlace<true>();
  readonly #run: Run;
  readonly #read = new ByPlace<true>();
  readonly #whole = new Set<string>();
  readonly #charts: ReadonlySet<string>;

  constructor(release: ReleaseValues, run: Run, charts: ReadonlySet<string>) {
    this.#run = run;
    this.#charts = charts;
    this.#note(release.values, [], false);
    const placed = placedCharts(release.installed);
    const conditions = placed.flatMap(({ installed }) => installed.choices.flatMap(({ paths }) => paths));
    for (const path of [...conditions, ...placed.map(({ prefix }) => prefix)]) this.#ask(path);
    for (const key of run.usage.missing) this.#ask(pathOfMissing(release, key) ?? []);
  }

  #ask(path: readonly Step[]): void {
    const text = pathText(path);
    if (path.length === 0 || this.asked.has(text)) return;
    this.asked.set(text, path);
    this.opened.add(pathText(path.slice(0, -1)));
    this.#ask(path.slice(0, -1));
    const global = path.indexOf('global');
    if (global > 0 && this.#charts.has(pathText(path.slice(0, global)))) this.#ask(path.slice(global));
  }

  #note(node: Node, path: readonly Step[], isInWhole: boolean): void {
    const { usage, readByMethod } = this.#run;
    const isWhole = isInWhole || usage.readWhole.has(node) || readByMethod.get(node) === true;
    this.present.add(node, true);
    if (isWhole || usage.read.has(node) || readByMethod.has(node)) {
      if (node.type === 'scalar') this.#read.add(node, true);
      if (!isInWhole) this.#ask(path);
      if (isWhole && !isInWhole) this.#whole.add(pathText(path));
    }
    for (const [step, child] of childrenOf(node)) this.#note(child, [...path, step], isWhole);
  }

  has(node: Node, path: readonly Step[]): boolean {
    let isFound =
      this.asked.has(pathText(path)) ||
      [...path.keys(), path.length].some((end) => this.#whole.has(pathText(path.slice(0, end))));
    walk(node, (each) => {
      isFound ||= each.type === 'scalar' && this.#read.get(each) === true;
      return !isFound;
    });
    return isFound;
  }
}
