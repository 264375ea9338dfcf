import type { Screen } from './protocol.ts';

/** What the engine answers for the first visit's example. The site's build fills it in from `resolve-example.ts`. */
export const EXAMPLE_SCREEN: Screen | undefined = undefined;
