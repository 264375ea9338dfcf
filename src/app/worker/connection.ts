import { type Remote, wrap } from 'comlink';
import type { EngineApi } from './protocol.ts';

/** One worker. Once it has crashed or been closed, every call that is under way is rejected. */
export class Connection {
  readonly #worker = new Worker(new URL('./engine.worker.ts', import.meta.url), { type: 'module', name: 'engine' });
  readonly #api = wrap<EngineApi>(this.#worker);
  readonly #waiting = new Set<(reason: Error) => void>();

  constructor(onCrash: (reason: string) => void) {
    this.#worker.addEventListener('error', ({ message }) =>
      onCrash(message ? `The engine crashed: ${message}.` : 'The engine could not be loaded.'),
    );
  }

  call<Result>(send: (api: Remote<EngineApi>) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      send(this.#api)
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }

  close(): void {
    this.#worker.terminate();
    for (const reject of this.#waiting) reject(new Error('The engine was stopped.'));
  }
}
