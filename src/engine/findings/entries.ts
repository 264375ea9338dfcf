import { deleteItem, fixOf, LONGEST_LIST_TO_EDIT } from '../fixes/edits.ts';
import type { ContainerContext } from '../kubelet/context.ts';
import type { Definition } from '../model/definition.ts';
import { asEnvEntry } from '../model/env-entry.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { at, booleanAt, entriesAt, itemsAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf, placeText } from '../model/origin.ts';
import { listed } from '../model/prose.ts';

const duplicateEnv = defineRule(
  'duplicate-env',
  'warning',
  'An `env` list names a variable twice.',
  'Keep one entry. `kubectl apply` then deletes both from the live object, so apply a second time.',
);
const emptyHides = defineRule(
  'empty-hides-value',
  'warning',
  'An `env` entry without a value makes a variable of `envFrom` empty.',
  'Delete the entry to let the `envFrom` value through, or write `value: ""` if it is to be empty.',
);
const missingLabel = defineRule(
  'missing-label',
  'warning',
  'A `fieldRef` reads a label or annotation that the pod lacks. Only a note where nothing suggests a slip.',
  'Correct the key, or put it into the `metadata` of the pod template, and not only the workload’s.',
);
const binaryData = defineRule(
  'binary-data-ignored',
  'info',
  'A key under `binaryData` does not reach the environment.',
  'Move the key to `data`, or mount the ConfigMap and read it as a file.',
);

const isOptional = (entry: Node): boolean =>
  [...entriesAt(entry, 'valueFrom').values()].some((reference) => booleanAt(reference, 'optional'));

/** An optional reference falls back on the entry above it, and a reference in between reads that entry. */
function areEarlierNeeded(context: ContainerContext, name: string, first: Node, last: Node): boolean {
  const entries = itemsAt(context.spec, 'env');
  if (entries.length > LONGEST_LIST_TO_EDIT || isOptional(last)) return true;
  return entries
    .slice(entries.indexOf(first), entries.indexOf(last) + 1)
    .some((entry) => textAt(entry, 'value')?.includes(`$(${name})`));
}

function duplicateFinding(context: ContainerContext, name: string, copies: readonly Node[]): Finding {
  const last = copies.at(-1) as Node;
  const earlier = copies.slice(0, -1);
  const isNeeded = areEarlierNeeded(context, name, copies[0] as Node, last);
  return duplicateEnv({
    at: headOriginOf(last),
    summary: `${name} is in env at ${listed(copies.map((entry) => placeText(headOriginOf(entry))))}, and the last one wins${isOptional(last) ? ' if its optional key exists' : ''}. Duplicates break upgrades: server-side apply refuses them, and a patch fails on $setElementOrder.`,
    remedy: 'Keep one. kubectl apply then deletes both from the live object, so apply a second time and check it.',
    variable: name,
    fixes: [isNeeded ? undefined : fixOf('Drop the earlier duplicate', ...earlier.map(deleteItem))],
  });
}

/** What a system adds beside the user's entry is that system's to explain. */
function duplicates(context: ContainerContext): Finding[] {
  const byName = new Map<string, Node[]>();
  for (const entry of itemsAt(context.spec, 'env')) {
    const name =
      entry.writer?.layer || asEnvEntry(entry)?.label || asEnvEntry(entry)?.service ? undefined : textAt(entry, 'name');
    if (name && !byName.get(name)?.push(entry)) byName.set(name, [entry]);
  }
  if (byName.size === itemsAt(context.spec, 'env').length) return [];
  return [...byName]
    .filter(([, copies]) => copies.length > 1)
    .map(([name, copies]) => duplicateFinding(context, name, copies));
}

function emptyFinding(context: ContainerContext, name: string, definition: Definition): Finding | undefined {
  const { entry, remark, isDownward } = definition;
  const hidden = context.defined.byName
    .get(name)
    ?.findLast((each) => each.column.tier === 'envFrom' && !each.exclusion && each.value !== '');
  const effect = hidden ? ` That hides the value from ${hidden.source}.` : '';
  if (isDownward && remark) {
    const isSlip = hidden !== undefined || remark.includes('template');
    const remedy = 'Put it in the metadata of the pod template.';
    return missingLabel({
      at: definition.origin,
      severity: isSlip ? undefined : 'info',
      summary: `${name} is empty. ${remark}${effect}`,
      remedy,
      variable: name,
    });
  }
  if (!hidden || !entry || at(entry, 'value') || at(entry, 'valueFrom')) return undefined;
  return emptyHides({
    at: headOriginOf(entry),
    summary: `${name} has no value in env, which sets it to an empty text.${effect}`,
    remedy: 'Delete the entry, or write value: "" if you mean it.',
    variable: name,
    fixes: [itemsAt(context.spec, 'env').length > 1 ? fixOf('Drop the empty entry', deleteItem(entry)) : undefined],
  });
}

function binaryFindings({ defined }: ContainerContext, winners: ReadonlyMap<string, Definition>): Finding[] {
  const findings: Finding[] = [];
  if (winners.size === defined.byName.size) return findings;
  for (const [name, [definition]] of defined.byName) {
    if (
      winners.has(name) ||
      !definition?.isEncoded ||
      definition.holder?.kind !== 'ConfigMap' ||
      definition.column.tier !== 'envFrom'
    )
      continue;
    const summary = `${name} is not set: it is under binaryData in ${definition.source}, which env never reads.`;
    findings.push(binaryData({ at: definition.origin, summary, remedy: 'Move it to data.', variable: name }));
  }
  return findings;
}

/** Entries that get in each other's way. */
export function entryFindings(context: ContainerContext, winners: ReadonlyMap<string, Definition>): Finding[] {
  const findings = [...duplicates(context), ...binaryFindings(context, winners)];
  winners.forEach((definition, name) => {
    const finding = definition.value === '' ? emptyFinding(context, name, definition) : undefined;
    if (finding) findings.push(finding);
  });
  return findings;
}
