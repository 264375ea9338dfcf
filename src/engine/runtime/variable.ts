import type { Origin } from '../model/origin.ts';
import type { Value } from '../model/value.ts';

/** One variable that an image sets. In a list of them, the last of a name wins. */
export interface ImageVariable {
  readonly name: string;
  readonly value: Value;
  readonly origin?: Origin;
  /** In words: `Dockerfile ENV`. */
  readonly source: string;
  /** Built from an ARG or ENV with a name like PASSWORD. */
  readonly secret?: boolean;
}

/** Why a file gives no variables. The text quotes no value. */
export interface ImageFault {
  readonly at: Origin | undefined;
  readonly text: string;
  readonly isLimit?: boolean;
}
