import type { ContainerContext } from '../kubelet/context.ts';
import type { WordAt } from '../kubelet/run-container.ts';
import type { Definition } from '../model/definition.ts';
import type { Finding } from '../model/finding.ts';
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
  for (const name of context.defined.byName.keys()) {
    const definition = context.defined.current(name);
    if (definition && definition.holder?.kind !== 'Service') winners.set(name, definition);
  }
  const texts = textsOf(winners, words);
  return [
    ...texts.flatMap((text) => [...referenceFindings(context, text), ...dollarFindings(context, text)]),
    ...valueFindings(context, winners),
    ...probeFindings(context),
    ...addressFindings(context, winners, texts),
    ...entryFindings(context, winners),
    ...linkFindings(context, winners, texts),
  ];
}
