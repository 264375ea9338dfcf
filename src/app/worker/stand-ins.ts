import type { FUNCTIONS } from './seldom-needed.ts';

const state: { functions?: typeof FUNCTIONS; isMissed: boolean } = { isMissed: false };

/** Loads the functions of `seldom-needed.ts`. From then on their stand-ins pass each call on. */
export async function loadWholeEngine(): Promise<void> {
  state.functions ??= (await import('./seldom-needed.ts')).FUNCTIONS;
}

/** What the site's first download holds in place of one of them. `scripts/stand-ins` writes the calls. */
export const standIn =
  (number: number) =>
  (...args: unknown[]): unknown => {
    const real = state.functions?.[number];
    if (real) return real(...args);
    state.isMissed = true;
    throw new Error('The whole engine is not loaded.');
  };

/** The result of `work`, or undefined where it called a function that is not loaded, whatever it made of that. */
export function withoutWholeEngine<Result>(work: () => Result): Result | undefined {
  try {
    const result = work();
    return state.isMissed ? undefined : result;
  } catch (error) {
    if (state.isMissed) return undefined;
    throw error;
  }
}
