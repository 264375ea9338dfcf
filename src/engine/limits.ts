/** What the engine accepts. Input past one of these gets an `input-limit` finding that names it. */
export const LIMITS = {
  /** Characters in all files together. */
  inputSize: 64 * 1024 * 1024,
  files: 20_000,
  /** Maps and lists inside one another, in one document. */
  nesting: 200,
  /** Values that aliases may add to one document. */
  aliasExpansion: 200_000,
  /** Characters of one value after `$(VAR)` expansion. A Linux process accepts 128 KiB. */
  expandedValue: 2 * 1024 * 1024,
  /** Characters that `$(VAR)` expansion may bring into one container. */
  expandedContainer: 16 * 1024 * 1024,
} as const;
