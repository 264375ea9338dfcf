import type { Offer } from '../kubelet/ledger.ts';
import type { Run } from '../kubelet/run.ts';
import type { WordAt } from '../kubelet/run-container.ts';
import type { Finding } from '../model/finding.ts';
import { dollarFindings } from './dollars.ts';
import { entryFindings } from './entries.ts';
import { referenceFindings } from './references.ts';
import { linkFindings } from './service-links.ts';
import { textsOf } from './texts.ts';
import { valueFindings } from './values.ts';

/** The traps that a container falls into, other than those that block it. */
export function diagnose(run: Run, words: readonly WordAt[]): Finding[] {
  const winners = new Map<string, Offer>();
  for (const name of run.ledger.offers.keys()) {
    const offer = run.ledger.current(name);
    if (offer && offer.holder?.kind !== 'Service') winners.set(name, offer);
  }
  const texts = textsOf(winners, words);
  return [
    ...texts.flatMap((text) => [...referenceFindings(run, text), ...dollarFindings(run, text)]),
    ...valueFindings(run, winners),
    ...entryFindings(run, winners),
    ...linkFindings(run, winners, texts),
  ];
}
