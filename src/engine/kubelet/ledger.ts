import type { Node, Past, Scalar } from '../model/node.ts';
import { headOriginOf, type Origin } from '../model/origin.ts';
import type { Value } from '../model/value.ts';
import type { Candidate, ExpansionStep, Holder, OpenSource } from '../report.ts';
import type { Column } from './precedence.ts';

/** Why an offer is out of the running before precedence has its say. */
export type Defeat = Pick<Candidate, 'fate' | 'reason' | 'cause'>;

/** A candidate whose rivals are not all known yet. */
export interface Offer {
  readonly column: Column;
  readonly value: Value;
  readonly source: string;
  readonly origin?: Origin;
  readonly secret?: boolean;
  readonly holder?: Holder;
  readonly via?: Origin;
  readonly written?: Value;
  readonly steps?: readonly ExpansionStep[];
  readonly defeat?: Defeat;
  /** A sentence on the value itself, which goes before the rule of precedence. */
  readonly remark?: string;
  /** The text that holds the value, and the `env` entry, for findings and their fixes. */
  readonly node?: Scalar;
  readonly entry?: Node;
  readonly isEncoded?: boolean;
  /** From a `fieldRef` or a `resourceFieldRef`. */
  readonly isDownward?: boolean;
  readonly isInvalidUtf8?: boolean;
  /** Objects that were not provided, and may change a variable that this value refers to. */
  readonly doubts?: readonly string[];
}

export const defeatOf = ({ loss, reason, cause }: Past): Defeat => ({ fate: loss, reason, cause: headOriginOf(cause) });

const NONE: readonly string[] = [];

/** The kubelet's map of one container's own variables, which here forgets nothing. */
export class Ledger {
  /** For each name, in the order in which they were made. */
  readonly offers = new Map<string, Offer[]>();
  readonly openSources: OpenSource[] = [];
  /** The position in `envFrom` of each of `openSources`. */
  readonly #openIndexes: number[] = [];

  add(name: string, offer: Offer): void {
    const offers = this.offers.get(name);
    if (offers) offers.push(offer);
    else this.offers.set(name, [offer]);
  }

  addOpenSource(source: OpenSource, index: number): void {
    this.openSources.push(source);
    this.#openIndexes.push(index);
  }

  /** The offer that holds the name at this point. */
  current(name: string): Offer | undefined {
    return this.offers.get(name)?.findLast((offer) => !offer.defeat);
  }

  /** The `envFrom` sources with unknown keys that would beat `offer`, or supply the name where there is none. */
  threatsTo(name: string, offer: Offer | undefined): readonly string[] {
    if (this.openSources.length === 0) return offer?.doubts ?? NONE;
    if (offer?.column.tier === 'env') return offer.doubts ?? NONE;
    const after = offer?.column.tier === 'envFrom' ? offer.column.index : -1;
    const threats = this.openSources.filter(
      ({ prefix }, at) => (this.#openIndexes[at] ?? 0) > after && name.startsWith(prefix) && name !== prefix,
    );
    return [...new Set(threats.map(({ source }) => source))];
  }
}
