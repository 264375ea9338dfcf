import { LIMITS } from '../limits.ts';
import type { Caches } from '../model/caches.ts';
import type { MissingKey } from '../model/derivation.ts';
import type { Node } from '../model/node.ts';
import type { Span } from '../model/origin.ts';
import { chosen, type Datum, type Dict, nil } from './datum.ts';
import { isCollection } from './derive.ts';
import { LimitError } from './error.ts';
import type { TemplateFunction } from './function.ts';
import type { Parameters } from './parameters.ts';
import { type Decision, joinDecisions } from './trace.ts';
import type { Replaced, SkippedBranch, Usage } from './usage.ts';

/** Go's `missingkey` option. */
export type MissingKeyOption = 'invalid' | 'zero' | 'error';

/** Handling this many characters takes about as long as one step. */
const CHARACTERS_IN_A_STEP = 64;

/** Past this, a text's pieces take far longer each, in garbage collection. */
const MANY_PIECES = 150_000;

const count = (limit: number): string => limit.toLocaleString('en-US');

/** What all the renders of one set of templates share: their functions, their budget, and what they did. */
export class Session implements Usage {
  readonly read = new Set<Node>();
  readonly readWhole = new Set<Node>();
  readonly expanded = new Set<Node>();
  readonly missing: MissingKey[] = [];
  readonly replaced: Replaced[] = [];
  readonly skipped: SkippedBranch[] = [];
  readonly parameters = new Map<string, Parameters>();
  readonly caches: Caches;
  readonly functions: ReadonlyMap<string, TemplateFunction>;
  readonly missingKey: MissingKeyOption;
  /** Templates that are running, one inside another. */
  depth = 0;
  /** Stand-ins so far. Each gets its own number, so that two are never equal. */
  standIns = 0;
  readonly #paid = new Set<string>();
  /** For each map, the keys that it lacks because a branch was not taken. */
  readonly #unset = new WeakMap<Dict['value'], Map<string, Decision | undefined>>();
  #steps = 0;
  #mostSteps: number = LIMITS.templateSteps;

  constructor(caches: Caches, functions: ReadonlyMap<string, TemplateFunction>, missingKey: MissingKeyOption) {
    this.caches = caches;
    this.functions = functions;
    this.missingKey = missingKey;
  }

  /** A large chart has more work to do, while a short text that runs away still meets the limit soon. */
  allowFor(template: string): void {
    this.#mostSteps = Math.min(LIMITS.largeChartSteps, this.#mostSteps + 2 * template.length);
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps <= this.#mostSteps) return;
    throw new LimitError(`The templates take more than the limit of ${count(this.#mostSteps)} steps.`);
  }

  /** For work whose result is kept: it counts once, whether or not an earlier run has done it. */
  spendOnce(id: string, steps: number): void {
    if (!this.#paid.has(id)) this.spend(steps);
    this.#paid.add(id);
  }

  /** Call it before making a text of this length. */
  spendText(length: number): void {
    if (length > LIMITS.templateText) {
      throw new LimitError(
        `A template makes text that is longer than the limit of ${count(LIMITS.templateText)} characters.`,
      );
    }
    this.spend(Math.max(0, length) / CHARACTERS_IN_A_STEP);
  }

  /** For a text whose origins are in this many pieces. */
  spendPieces(pieces: number): void {
    this.spend(pieces / 2 + 8 * Math.max(0, pieces - MANY_PIECES));
  }

  /** Pays for one pass over a value, and so stops at a map that holds itself. */
  walk(datum: Datum, isRead: boolean, depth = 0): void {
    if (isRead && datum.node) (isCollection(datum) ? this.readWhole : this.read).add(datum.node);
    if (datum.kind === 'string') this.spendText(datum.value.length);
    const children = datum.kind === 'struct' ? datum.value.fields : isCollection(datum) ? datum.value : undefined;
    if (!children) return;
    if (depth > LIMITS.nesting)
      throw new LimitError(`A value nests deeper than the limit of ${LIMITS.nesting} levels.`);
    for (const child of children.values()) {
      this.spend(isRead ? 2 : 1);
      this.walk(child, isRead, depth + 1);
    }
  }

  /** Notes that a value is used with all that it holds. */
  readAll(datum: Datum): void {
    this.walk(datum, true);
  }

  /** A child of a map or list, as a template gets it. */
  take(child: Datum, parent: Datum): Datum {
    if (child.node) this.read.add(child.node);
    return parent.when ? chosen(child, parent.when) : child;
  }

  /** Notes that a key stays as it is because a branch that would set it was not taken. */
  leaveUnset({ value: map }: Dict, key: string, decision: Decision): void {
    const child = map.get(key);
    if (child) map.set(key, chosen(child, decision));
    else {
      const keys = this.#unset.get(map) ?? new Map<string, Decision | undefined>();
      this.#unset.set(map, keys.set(key, joinDecisions(keys.get(key), decision)));
    }
  }

  /** The nil that stands for a key which a map lacks. */
  miss(parent: Dict, key: string, at: Span | undefined): Datum {
    const missing = parent.node && { parent: parent.node, key, at };
    this.spend(2);
    if (missing) this.missing.push(missing);
    const when = joinDecisions(parent.when, this.#unset.get(parent.value)?.get(key));
    return nil({ missing, when, from: parent.from });
  }
}
