import type { System } from './system.ts';

/** Controllers run, and pods pass admission, in this order. */
export const SYSTEMS: readonly System[] = [];
