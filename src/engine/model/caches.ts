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
    const kept = this.#byClass.get(kind) ?? new kind();
    this.#byClass.set(kind, kept);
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
