import { LIMITS } from '../limits.ts';
import { withEntry } from '../model/build.ts';
import type { Definition } from '../model/definition.ts';
import { asEnvEntry } from '../model/env-entry.ts';
import { inputLimit } from '../model/finding.ts';
import { formerChildren, into, trace } from '../model/history.ts';
import {
  at,
  contentOf,
  entriesAt,
  itemsAt,
  type Node,
  type Past,
  type Scalar,
  scalarAt,
  textAt,
  type Writer,
} from '../model/node.ts';
import { headOriginOf, originOf } from '../model/origin.ts';
import { unknown } from '../model/value.ts';
import { type ContainerContext, withoutFindings } from './context.ts';
import { exclusionOf } from './definitions.ts';
import { Expander, type Expansion } from './expand.ts';
import { meaningOf } from './meaning.ts';
import { envLayer } from './precedence.ts';
import { definitionsOfValueFrom } from './value-from.ts';

/** The last to edit any part of a `valueFrom` is its writer. */
function lastWriter(node: Node): Writer | undefined {
  let last = node.writer;
  entriesAt(node).forEach((child) => {
    const writer = lastWriter(child);
    if (writer && (!last || writer.rank > last.rank)) last = writer;
  });
  return last;
}

const labelOf = (entry: Node): string | undefined => asEnvEntry(entry)?.label;

function overridersOf(entry: Node, others: readonly string[] | undefined): readonly string[] | undefined {
  const own = asEnvEntry(entry)?.mayBeOverriddenBy;
  return own ? [...new Set([...own, ...(others ?? [])])] : others;
}

/** Expands one value, and refuses one that grows past the limits. */
export function expandWithin(context: ContainerContext, expander: Expander, node: Scalar): Expansion {
  const expansion = expander.expand(contentOf(node));
  if (expansion.isPastLimit) {
    const [value, container] = [LIMITS.expandedValue, LIMITS.expandedContainer].map((size) => size / 1024 / 1024);
    const summary = `$(VAR) references grow this value past the limit of ${value} MiB, or ${container} MiB for a container. Linux takes 128 KiB.`;
    context.findings.push(inputLimit({ at: headOriginOf(node), summary }));
  }
  return expansion;
}

function literalDefinition(entry: Node, node: Scalar | undefined, expansion?: Expansion): Definition {
  const { service, holder } = asEnvEntry(entry) ?? {};
  const written = node ? contentOf(node) : at(entry, 'value') ? unknown('a value that is not text') : '';
  return {
    column: envLayer(node?.writer ?? entry.writer),
    value: expansion?.value ?? written,
    source: labelOf(entry) ?? (service ? `Service ${service.name}` : 'env'),
    origin: originOf(node) ?? headOriginOf(entry),
    secret: expansion?.secret ?? node?.secret,
    holder: service ? { kind: 'Service', ...service } : holder,
    via: headOriginOf(entry),
    written: expansion?.steps && written,
    steps: expansion?.steps,
    node,
    entry,
    isInvalidUtf8: expansion?.isInvalidUtf8,
    mayBeOverriddenBy: overridersOf(entry, expansion?.mayBeOverriddenBy),
  };
}

function referenceDefinitions(
  context: ContainerContext,
  variable: string,
  entry: Node,
  valueFrom: Node,
  isFormer: boolean,
): Definition[] {
  const writer = lastWriter(valueFrom) ?? entry.writer;
  const definitions = definitionsOfValueFrom(isFormer ? withoutFindings(context) : context, {
    variable,
    entry,
    valueFrom,
    writer,
    isFormer,
  });
  const label = labelOf(entry);
  if (!label) return definitions;
  return definitions.map((definition) => ({
    ...definition,
    source: `${label}, from ${definition.source}`,
    mayBeOverriddenBy: overridersOf(entry, undefined),
  }));
}

function addFormer(context: ContainerContext, name: string, entry: Node, field: Node | undefined, past: Past): void {
  const definition =
    field?.type === 'map'
      ? referenceDefinitions(context, name, entry, field, true).at(-1)
      : literalDefinition(entry, scalarAt(field));
  if (definition && name && !definition.exclusion)
    context.defined.add(name, { ...definition, exclusion: exclusionOf(past) });
}

/** A `valueFrom` as it was before a patch changed its key or its path. */
function* earlierReferences(valueFrom: Node | undefined): Generator<Past> {
  if (valueFrom?.type !== 'map') return;
  for (const source of valueFrom.entries.keys()) {
    for (const field of ['key', 'fieldPath', 'resource']) {
      for (const past of trace(at(valueFrom, source, field)).past)
        yield { ...past, node: withEntry(valueFrom, [source, field], past.node) };
    }
  }
}

/** Lists what an entry held before: a value that a patch replaced, or one that a missing dash swallowed. */
function addHistory(context: ContainerContext, name: string, entry: Node): void {
  const place = trace(entry);
  const renamed = trace(at(entry, 'name')).past.find((past) => textAt(past.node) !== name);
  const pasts = [
    ...into(place, 'value').past,
    ...into(place, 'valueFrom').past,
    ...earlierReferences(at(entry, 'valueFrom')),
  ];
  const owner = place.past.find((past) => textAt(past.node, 'name') !== name);
  const formerName = textAt(renamed?.node) ?? textAt(owner?.node, 'name');
  for (const past of pasts.toReversed()) {
    const loss = formerName === undefined ? past : { ...(renamed ?? past), loss: 'removed' as const };
    addFormer(context, formerName ?? name, { ...entry, writer: undefined }, past.node, loss);
  }
  if (renamed && pasts.length === 0)
    addFormer(context, formerName ?? '', entry, fieldOf(entry), { ...renamed, loss: 'removed' });
}

const fieldOf = (entry: Node): Node | undefined => at(entry, 'valueFrom') ?? at(entry, 'value');

function hasHistory(node: Node): boolean {
  if (node.replaces || node.type !== 'map') return node.replaces !== undefined;
  if (node.lost) return true;
  for (const child of node.entries.values()) if (hasHistory(child)) return true;
  return false;
}

/** The definitions that a value's `$(VAR)` read, of those that a template had a part in. */
function referencesOf({ defined }: ContainerContext, { steps = [] }: Definition): Definition[] {
  const references: Definition[] = [];
  for (const { name, outcome } of steps) {
    const read = outcome === 'expanded' && name ? defined.current(name) : undefined;
    if (read && (read.references ?? (read.node ?? read.entry)?.derivation)) references.push(read);
  }
  return references;
}

/** Sets each entry of `env` in order, expanding its value against what is set by then. */
export function addEnv(context: ContainerContext): void {
  for (const past of formerChildren(into(context.history, 'env')).toReversed()) {
    addFormer(context, textAt(past.node, 'name') ?? '', past.node, fieldOf(past.node), past);
  }
  // A system that writes Service links into `env` gives each pod of a namespace the same entries.
  const definitionByLinkEntry = context.cluster.caches.weak<Node, Definition>(addEnv);
  let current: Node | undefined;
  const expander = new Expander((name) => meaningOf(context, name, current));
  for (const entry of itemsAt(context.spec, 'env')) {
    const name = textAt(entry, 'name');
    if (!name) continue;
    const shared = asEnvEntry(entry)?.service && definitionByLinkEntry.get(entry);
    if (shared) {
      context.defined.add(name, shared);
      continue;
    }
    if (hasHistory(entry)) addHistory(context, name, entry);
    const node = scalarAt(entry, 'value');
    const valueFrom = at(entry, 'valueFrom');
    if (valueFrom && !(node && contentOf(node))) {
      for (const definition of referenceDefinitions(context, name, entry, valueFrom, false))
        context.defined.add(name, definition);
      continue;
    }
    current = entry;
    const definition = literalDefinition(entry, node, node && expandWithin(context, expander, node));
    if (asEnvEntry(entry)?.service && !definition.steps) definitionByLinkEntry.set(entry, definition);
    const references = referencesOf(context, definition);
    context.defined.add(name, references.length > 0 ? { ...definition, references } : definition);
  }
}
