import type { Answers } from './answers.ts';
import type { Vault } from './vault.ts';

/** What a kustomization uses a file for. Where there are several uses, the earliest in this list counts. */
export const ROLES = ['secret-file', 'secret-env', 'secret-patch', 'env', 'patch'] as const;
export type Role = (typeof ROLES)[number];

export interface Context {
  readonly file: string;
  readonly vault: Vault;
  readonly answers: Answers;
  /** The names in `buildEnv`. */
  readonly buildNames: ReadonlySet<string>;
  /** Notes that this file uses another, by the path as it is written. */
  use(path: string, role: Role): void;
}
