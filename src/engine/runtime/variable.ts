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

/** Windows gives this to every process, so it also marks the variables of a Windows image. */
export const windowsMark = (origin: Origin | undefined): ImageVariable => ({
  name: 'OS',
  value: 'Windows_NT',
  origin,
  source: 'Windows',
});

/** By the names of Microsoft's base images, which other images repeat in their tags, or else by its variables. */
export const isWindowsImage = (name: string, variables: readonly ImageVariable[] = []): boolean =>
  /^mcr\.microsoft\.com\/windows\b|\b(?:nanoserver|(?:windows)?servercore)\b/.test(name) ||
  variables.some(({ name, value }) => name === 'OS' && value === 'Windows_NT');
