import type { Cache } from '../model/caches.ts';

/** Runs for which a result is kept unused, so that switching between builds stays cheap. */
const SPARE_RUNS = 8;

/** Results by the text that they were made from. Each use is a class of its own, so that `Caches` tells them apart. */
export class TextCache<Result> implements Cache {
  readonly #entries = new Map<string, { result: Result; lastRun: number }>();
  #run = 0;

  get(text: string, compute: (text: string) => Result): Result {
    let entry = this.#entries.get(text);
    if (!entry) {
      entry = { result: compute(text), lastRun: 0 };
      this.#entries.set(text, entry);
    }
    entry.lastRun = this.#run;
    return entry.result;
  }

  trim(): void {
    this.#run += 1;
    for (const [text, { lastRun }] of this.#entries) if (this.#run - lastRun > SPARE_RUNS) this.#entries.delete(text);
  }
}
