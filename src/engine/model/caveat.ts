import type { Origin } from './origin.ts';

/** Something that a build lacks or that is not modelled. Every answer that it could change carries it. */
export interface Caveat extends Partial<Origin> {
  /** A sentence. It quotes no secret value. */
  readonly message: string;
  /** The ids of the containers that it bears on. Absent where it may bear on any, or hide some. */
  readonly containers?: readonly string[];
}
