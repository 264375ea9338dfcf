import type { Condition, MissingKey } from '../model/derivation.ts';
import type { Node } from '../model/node.ts';
import type { Span } from '../model/origin.ts';
import type { Datum, Str } from './datum.ts';
import type { Piece } from './traced-text.ts';

/** Where a value came from. Traces only point at each other; what they add up to is worked out on demand. */
export interface Trace {
  /** The node of the values that it is. */
  readonly node?: Node;
  /** What it was computed from. For a map or list: what decided which children it has. */
  readonly from?: readonly Trace[];
  /** What chose it. A map or list hands this on to each child that is taken from it. */
  readonly when?: Decision;
  /** For text that is made of several parts. */
  readonly pieces?: readonly Piece[];
  /** Set where the value is a stand-in for one that differs at each render: a label for the user. */
  readonly unknown?: string;
  /** Set on the nil that a missing key gave. */
  readonly missing?: MissingKey;
  /** On a piece that is a key or a dash: the node of the values that it stands in front of, which is no input. */
  readonly entry?: Node;
  /** On a piece of base64: what was encoded. */
  readonly encodes?: Str;
}

export interface Test {
  readonly keyword: string;
  readonly at?: Span;
  readonly holds: boolean;
  readonly by: Trace;
  /** The text of what it would have chosen otherwise. */
  readonly alternative?: string;
  /** Values that it reads, and of which none could turn it alone. */
  readonly spare?: ReadonlySet<Node>;
}

/** A set of tests: its own, and those of `outer` and `also`. */
export interface Decision {
  readonly test: Test | undefined;
  readonly outer: Decision | undefined;
  readonly also: Decision | undefined;
  /** The length of the chain of `outer`. */
  readonly depth: number;
}

export function decide(test: Test, outer?: Decision): Decision {
  return { test, outer, also: undefined, depth: (outer?.depth ?? 0) + 1 };
}

/** The tests of both. It gives `own` back where that was made inside `outer`, as most are. */
export function joinDecisions(own: Decision | undefined, outer: Decision | undefined): Decision | undefined {
  if (!own || !outer) return own ?? outer;
  let ancestor: Decision | undefined = own;
  while (ancestor && ancestor.depth > outer.depth) ancestor = ancestor.outer;
  return ancestor === outer ? own : { test: undefined, outer, also: own, depth: outer.depth + 1 };
}

const NONE: readonly never[] = [];

function childrenOf(trace: Trace): Iterable<Trace> | undefined {
  const datum = trace as Datum;
  if (datum.kind === 'list') return datum.value;
  return datum.kind === 'map' ? datum.value.values() : undefined;
}

/** What some traces add up to. */
export class Sources {
  readonly nodes = new Set<Node>();
  readonly missing = new Set<MissingKey>();
  readonly decisions = new Set<Decision>();
  /** The labels of the values' own unknown parts. A stand-in that a function made is not among them. */
  readonly unknowns = new Set<string>();
  readonly #seen = new Set<Trace>();

  /** Stops once it has found more than `most` nodes. */
  add(traces: readonly Trace[], most = Number.POSITIVE_INFINITY): this {
    const pending = traces.toReversed();
    for (let trace = pending.pop(); trace && this.nodes.size <= most; trace = pending.pop()) {
      if (this.#seen.has(trace)) continue;
      this.#seen.add(trace);
      const before = pending.length;
      const children = childrenOf(trace);
      if (children) for (const child of children) pending.push(child);
      if (trace.node && pending.length === before) this.nodes.add(trace.node);
      if (trace.node && trace.unknown) this.unknowns.add(trace.unknown);
      if (trace.missing) this.missing.add(trace.missing);
      if (trace.when) this.decisions.add(trace.when);
      const { from = NONE, pieces = NONE } = trace;
      for (let index = from.length - 1; index >= 0; index -= 1) pending.push(from[index] as Trace);
      for (let index = pieces.length - 1; index >= 0; index -= 1) {
        const { of, when } = pieces[index] as Piece;
        if (of) pending.push(of);
        if (when) this.decisions.add(when);
      }
    }
    return this;
  }
}

export function conditionOf({ keyword, at, holds, by }: Test): Condition {
  const { nodes, missing, unknowns } = new Sources().add([by]);
  return { keyword, at, holds, values: [...nodes], missing: [...missing], unknowns: [...unknowns] };
}

/** The tests of some decisions, outermost first, with those that chose the values which they test. */
export function conditionsOf(decisions: Iterable<Decision>): Condition[] {
  const conditions: Condition[] = [];
  const seen = new Set<Decision | Test>();
  const pending = [...decisions];
  for (let decision = pending.pop(); decision; decision = pending.pop()) {
    if (seen.has(decision)) continue;
    seen.add(decision);
    const { test, outer, also } = decision;
    if (outer) pending.push(outer);
    if (also) pending.push(also);
    if (!test || seen.has(test)) continue;
    seen.add(test);
    const { nodes, missing, unknowns, decisions: inner } = new Sources().add([test.by]);
    for (const each of inner) pending.push(each);
    for (const node of test.spare ?? NONE) nodes.delete(node);
    if (nodes.size + missing.size === 0) continue;
    conditions.push({
      keyword: test.keyword,
      at: test.at,
      holds: test.holds,
      values: [...nodes],
      missing: [...missing],
      unknowns: [...unknowns],
    });
  }
  return conditions.reverse();
}

/** For each unknown part of the values that some decisions rest on, the first test that reads it. */
export function testsOfUnknowns(decisions: Iterable<Decision>): Map<string, Test> {
  const tests = new Map<string, Test>();
  const sources = new Sources();
  for (const decision of decisions) sources.decisions.add(decision);
  for (const { test, outer, also } of sources.decisions) {
    if (outer) sources.decisions.add(outer);
    if (also) sources.decisions.add(also);
    if (!test || sources.add([test.by]).unknowns.size === tests.size) continue;
    for (const label of sources.unknowns) if (!tests.has(label)) tests.set(label, test);
  }
  return tests;
}
