type Functions = Readonly<Record<string, (...args: unknown[]) => unknown>>;

const state: { functions?: Functions; isMissed: boolean } = { isMissed: false };

/** Loads the functions of `seldom-needed.ts`. From then on their stand-ins pass each call on. */
export async function loadWholeEngine(): Promise<void> {
  state.functions ??= (await import('./seldom-needed.ts')) as unknown as Functions;
}

/** What the site's build puts in place of an import of one of those functions. */
export const standIn =
  (name: string) =>
  (...args: unknown[]): unknown => {
    const real = state.functions?.[name];
    if (real) return real(...args);
    state.isMissed = true;
    throw new Error(`${name} is not loaded`);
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
