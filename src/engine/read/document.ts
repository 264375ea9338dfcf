import type { Node } from '../model/node.ts';
import type { SourceText, Span } from '../model/origin.ts';

export type ProblemKind =
  'syntax' | 'separator' | 'alias' | 'map-key' | 'duplicate-key' | 'not-finite' | 'tag' | 'limit';

/** Why the real program cannot read a document. */
export interface Problem extends Span {
  readonly kind: ProblemKind;
  /** A sentence that quotes no value. */
  readonly text: string;
}

/** A key that is written twice in one map, or that `<<` overwrites. */
export interface Repeat {
  readonly key: string;
  readonly earlier: Node;
  readonly later: Node;
  readonly byMerge: boolean;
}

export interface Document {
  readonly source: SourceText;
  /** Absent where the document is empty. With a `problem`, it holds as much as could be read. */
  readonly root?: Node;
  readonly problem?: Problem;
  readonly repeats: readonly Repeat[];
  /** What follows the document's end without a `---` line of its own. */
  readonly unread?: Span;
}

/** Thrown inside a parser to give up on a document. */
export class Unreadable extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.text);
    this.problem = problem;
  }
}

/** Sets a key where the last of two wins, and keeps the loser as history. */
export function setLast(entries: Map<string, Node>, key: string, node: Node, repeats: Repeat[], byMerge = false): void {
  const earlier = entries.get(key);
  if (!earlier) {
    entries.set(key, node);
    return;
  }
  const reason = byMerge
    ? `A << merge below it also sets ${key}, and kubectl lets a merge overwrite the keys before it.`
    : `The key ${key} is written twice in one YAML map, and the last one replaces the first whole.`;
  const loss = node.type === 'scalar' ? 'shadowed' : 'removed';
  entries.set(key, { ...node, replaces: { node: earlier, loss, reason, cause: node } });
  repeats.push({ key, earlier, later: node, byMerge });
}
