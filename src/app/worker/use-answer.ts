import { type DependencyList, useEffect, useRef, useState } from 'react';
import { useEngine } from './client.ts';

export interface Answer<Result> {
  /** The last answer, which stays while the next is worked out. */
  readonly value?: Result;
  readonly error?: string;
}

/**
 * Asks the worker again whenever the report, the chosen container or one of `inputs` changes. One question is in
 * flight at a time, and those that a newer one overtakes are never asked. `ask` returns undefined to ask nothing.
 */
export function useAnswer<Result>(ask: () => Promise<Result> | undefined, inputs: DependencyList): Answer<Result> {
  const revision = useEngine((state) => state.revision);
  const [answer, setAnswer] = useState<Answer<Result>>({});
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let current = true;
    queue.current = queue.current.then(async () => {
      if (!current) return;
      try {
        const value = await ask();
        if (current) setAnswer((last) => (value === last.value && !last.error ? last : { value }));
      } catch (error) {
        if (current) setAnswer({ error: error instanceof Error ? error.message : String(error) });
      }
    });
    return () => {
      current = false;
    };
  }, [revision, ...inputs]);
  return answer;
}
