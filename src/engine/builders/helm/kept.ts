import type { Cache } from '../../model/caches.ts';

/** Two revisions of a repository take turns. */
const ITEMS_OF_A_NAME = 2;
/** Resolves for which an item is kept without being asked for. */
const KEPT_FOR_RUNS = 4;

/** The last items that were made under each name. */
export class KeptByName<Item> implements Cache {
  readonly #byName = new Map<string, { readonly item: Item; lastRun: number }[]>();
  #run = 0;

  get(name: string, fits: (item: Item) => boolean, make: () => Item): Item {
    const entries = this.#byName.get(name) ?? [];
    const entry = entries.find(({ item }) => fits(item)) ?? { item: make(), lastRun: 0 };
    entry.lastRun = this.#run;
    if (entry !== entries[0])
      this.#byName.set(name, [entry, ...entries.filter((each) => each !== entry)].slice(0, ITEMS_OF_A_NAME));
    return entry.item;
  }

  trim(): void {
    this.#run += 1;
    for (const [name, [newest]] of this.#byName) {
      if (!newest || newest.lastRun < this.#run - KEPT_FOR_RUNS) this.#byName.delete(name);
    }
  }
}
