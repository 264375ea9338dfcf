import type { Condition, MissingKey } from '../model/derivation.ts';
import type { Node } from '../model/node.ts';
import type { Span } from '../model/origin.ts';
import type { Decision } from './trace.ts';

/** A branch of an `if`, `with` or `range` that was not taken, or a whole body that printed nothing. */
export interface SkippedBranch {
  readonly decision: Decision;
  /** The test that went against it first, then the tests that chose the tested values. */
  readonly conditions: readonly Condition[];
  /** Its own text, then that of each template that it includes by a constant name. */
  readonly texts: readonly Span[];
  /** Every field name and string constant in those texts: the keys that it might have read. */
  readonly names: ReadonlySet<string>;
}

/** A value that was set, and that a function passed over because it is false, 0 or empty. */
export interface Replaced {
  readonly node: Node;
  /** The function, such as `default` or `merge`. */
  readonly by: string;
  readonly at?: Span;
}

/** What the templates did with the values, over all renders of one `Templates`. */
export interface Usage {
  /** Nodes that were reached by their key or index, or by `range`. Their children are listed by themselves. */
  readonly read: ReadonlySet<Node>;
  /** Maps and lists that were used with all that they hold, as by `toYaml`. */
  readonly readWhole: ReadonlySet<Node>;
  /** Strings that went through `tpl`. */
  readonly expanded: ReadonlySet<Node>;
  readonly missing: readonly MissingKey[];
  readonly replaced: readonly Replaced[];
  /** Their fields are worked out when they are first read. */
  readonly skipped: readonly SkippedBranch[];
}
