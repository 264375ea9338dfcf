/** What the stand-ins call, by number. `scripts/stand-ins` fills it in for the site; elsewhere there are none. */
export const FUNCTIONS: readonly ((...args: unknown[]) => unknown)[] = [];
