/** A view of a large map less a few of its keys, which costs no copy. */
export class MapWithout<Value> implements ReadonlyMap<string, Value> {
  readonly size: number;
  readonly #whole: ReadonlyMap<string, Value>;
  readonly #hidden: ReadonlySet<string>;

  /** `whole` has each of `hidden`. */
  constructor(whole: ReadonlyMap<string, Value>, hidden: ReadonlySet<string>) {
    this.#whole = whole;
    this.#hidden = hidden;
    this.size = whole.size - hidden.size;
  }

  get(key: string): Value | undefined {
    return this.#hidden.has(key) ? undefined : this.#whole.get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  *entries(): MapIterator<[string, Value]> {
    for (const entry of this.#whole) if (!this.#hidden.has(entry[0])) yield entry;
  }

  *keys(): MapIterator<string> {
    for (const [key] of this) yield key;
  }

  *values(): MapIterator<Value> {
    for (const [, value] of this) yield value;
  }

  forEach(visit: (value: Value, key: string, map: this) => void): void {
    for (const [key, value] of this) visit(value, key, this);
  }

  [Symbol.iterator](): MapIterator<[string, Value]> {
    return this.entries();
  }
}
