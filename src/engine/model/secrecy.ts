import type { Origin } from './origin.ts';

export { looksSecret } from './secret-names.ts';

/** What stands for a secret value wherever it is masked. */
export const MASK = '••••••••';

/** What stands for a secret value in a redacted scenario. The same number stands for the same text. */
export const PLACEHOLDER = /REDACTED-\d+/g;

/** The `file` of a range in the setting `buildEnv`. Its `line` is the variable's position, counted from 1. */
export const BUILD_ENV = 'buildEnv';

/**
 * - `certain`: a value of a well-formed Secret or secretGenerator, or one that flows into a Secret.
 * - `guessed`: its name, its form or its surroundings mark it. It is masked and redacted, and lasting storage keeps it.
 * - `doubtful`: it might be a secret. It is shown, and Share lists it.
 */
export type SecrecyLevel = 'certain' | 'guessed' | 'doubtful';

/**
 * - `base64`: the range is the base64 of `value`. `bytes` is base64 of something that is not text.
 * - `number`: it is written as a number where Kubernetes wants a string.
 * - `name`: it stands where a program reads a name, as the second line of a password does in an env file.
 * - `file`: it is all of a file.
 * - `template`: it is in a chart's template, which is never altered.
 */
export type SecretForm = 'base64' | 'bytes' | 'number' | 'name' | 'file' | 'template';

export interface SecretText {
  readonly level: SecrecyLevel;
  /** Why, in a few words that follow "it is": `in a Secret`. */
  readonly reason: string;
  /** The key, variable or flag that it stands under. */
  readonly name?: string;
  /** For a part of a value that has no name of its own, as a URL's password: the name of that value. */
  readonly partOf?: string;
  /** The text as a program reads it, without quotes and escapes. */
  readonly value: string;
  readonly form?: SecretForm;
  /** True where its place does not settle it, as for a patch's value. It is no secret once it is seen to go somewhere plain. */
  readonly isUnplaced?: boolean;
}

/** A range of the user's text that is secret, or may be. What no range covers is not secret. */
export interface SecretRange extends Origin, SecretText {
  /** For a range of several lines: where its line breaks can be put without becoming a part of a value. */
  readonly breaksAt?: { readonly line: number; readonly column: number };
}

export const isHidden = ({ level }: Pick<SecretText, 'level'>): boolean => level !== 'doubtful';
