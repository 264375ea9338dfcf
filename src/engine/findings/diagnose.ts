import type { ContainerContext } from '../kubelet/context.ts';
import { lastCounting } from '../kubelet/definitions.ts';
import type { WordAt } from '../kubelet/run-container.ts';
import type { Definition } from '../model/definition.ts';
import type { Finding } from '../model/finding.ts';
import { flat, flatMap } from '../model/lists.ts';
import { addressFindings } from './addresses.ts';
import { dollarFindings } from './dollars.ts';
import { entryFindings } from './entries.ts';
import { probeFindings } from './probes.ts';
import { referenceFindings } from './references.ts';
import { linkFindings } from './service-links.ts';
import { textsOf } from './texts.ts';
import { valueFindings } from './values.ts';

/** The traps that a container falls into, other than those that block it. */
export function diagnose(context: ContainerContext, words: readonly WordAt[]): Finding[] {
  const winners = new Map<string, Definition>();
  context.defined.byName.forEach((definitions, name) => {
    const definition = lastCounting(definitions);
    if (definition && definition.holder?.kind !== 'Service') winners.set(name, definition);
  });
  const texts = textsOf(winners, words);
  return flat([
    flatMap(texts, (text) => referenceFindings(context, text).concat(dollarFindings(context, text))),
    valueFindings(context, winners),
    probeFindings(context),
    addressFindings(context, winners, texts),
    entryFindings(context, winners),
    linkFindings(context, winners, texts),
  ]);
}
