/** A cache with rules of its own. An engine makes one of each class, when it is first asked for. */
export interface Cache {
  /** Called after each resolve: the time to let go of what has not been used for long. */
  trim?(): void;
}

/** All that an engine keeps from one resolve to the next. No result depends on it. */
export class Caches {
  readonly #byClass = new Map<new () => object, object>();
  readonly #byFunction = new Map<object, WeakMap<object, unknown>>();

  of<Kept extends object>(kind: new () => Kept): Kept {
    let kept = this.#byClass.get(kind);
    if (!kept) {
      kept = new kind();
      this.#byClass.set(kind, kept);
    }
    return kept as Kept;
  }

  /** What `owner` has worked out for each object, for as long as that object lives. */
  weak<Key extends object, Result>(owner: object): WeakMap<Key, Result> {
    let results = this.#byFunction.get(owner);
    if (!results) {
      results = new WeakMap();
      this.#byFunction.set(owner, results);
    }
    return results as WeakMap<Key, Result>;
  }

  /** The last few results that `owner` had for an object. */
  recent<Item>(owner: object, key: object, most?: number): Recent<Item> {
    const byKey = this.weak<object, Recent<Item>>(owner);
    let recent = byKey.get(key);
    if (!recent) {
      recent = new Recent(most);
      byKey.set(key, recent);
    }
    return recent;
  }

  clear(): void {
    this.#byClass.clear();
    this.#byFunction.clear();
  }

  trim(): void {
    for (const cache of this.#byClass.values()) (cache as Cache).trim?.();
  }
}

/** A function of one immutable object, which an engine computes once for each. */
export function memoized<Key extends object, Result>(
  compute: (key: Key, caches: Caches) => Result,
): (key: Key, caches: Caches) => Result {
  return (key, caches) => {
    const results = caches.weak<Key, Result>(compute);
    const known = results.get(key);
    if (known !== undefined) return known;
    const result = compute(key, caches);
    results.set(key, result);
    return result;
  };
}

/**
 * A function of one immutable object and of nothing else. Its result is kept on that object, out of sight of spreads
 * and of JSON, and so lasts as long as the engine or the report that holds the object.
 */
export function derived<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const slot = Symbol(compute.name);
  return (key) => {
    const known = (key as Record<symbol, Result>)[slot];
    if (known !== undefined || slot in key) return known as Result;
    const value = compute(key);
    Reflect.defineProperty(key, slot, { value });
    return value;
  };
}

/** The last few results of one step. Two are what two revisions of a repository need to take turns. */
export class Recent<Item> {
  #items: readonly Item[] = [];
  readonly #most: number;

  constructor(most = 2) {
    this.#most = most;
  }

  /** The one that `fits`, or else a new one in place of the least recently used. */
  get(fits: (item: Item) => boolean, make: () => Item): Item {
    const item = this.#items.find(fits) ?? make();
    if (this.#items.length === 0) this.#items = [item];
    else if (item !== this.#items[0])
      this.#items = [item, ...this.#items.filter((each) => each !== item)].slice(0, this.#most);
    return item;
  }
}
