import { stringify } from 'yaml';
import { fixOf, replaceText } from '../../../fixes/edits.ts';
import { defineRule, type Finding, type Fix, type TextEdit } from '../../../model/finding.ts';
import { trace } from '../../../model/history.ts';
import { at, itemsAt, type Node, scalarAt, toJson } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';

import { listed } from '../../../model/prose.ts';
import { rawAt } from '../core/resources.ts';
import type { BuiltScalar } from '../core/scalars.ts';
import { oneMerge } from '../load/merge-keys.ts';
import { type Lift, type Lifted, placesOf, referencesIn, WHOLESALE, type Wholesale } from '../patch/patch-traps.ts';
import type { Occurrence } from './survey.ts';

const liftsReference = defineRule(
  'patch-lifts-reference',
  'warning',
  'A patch moves an env entry above the entry that its `$(VAR)` needs.',
  'Name the entry that is referred to in the patch too, above the other. Its name alone will do.',
);
const replacesEnvFrom = defineRule(
  'patch-replaces-envfrom',
  'warning',
  'A patch replaces `envFrom` whole, and drops a source.',
  'Repeat the earlier sources in the patch, or append with a JSON patch whose path ends in `/-`.',
);
const replacesList = defineRule(
  'patch-replaces-list',
  'warning',
  'A patch replaces a list that it may have meant to merge, and drops variables.',
  'Repeat the earlier entries in the patch, or append with a JSON patch whose path ends in `/-`.',
);

/** Writes items in front of a list's item, in a block list or a flow list. */
function insertedBefore(
  item: Node | undefined,
  added: readonly { block: string; flow: string }[],
): TextEdit | undefined {
  if (!item?.source) return undefined;
  const { text } = item.source;
  const lead = text.slice(text.lastIndexOf('\n', item.start) + 1, item.start);
  const isBlock = /^ *- +$/.test(lead);
  if (!isBlock && !/[[,]\s*$/.test(text.slice(Math.max(0, item.start - 80), item.start))) return undefined;
  const written = added.map(({ block, flow }) =>
    isBlock ? `${block.replaceAll('\n', `\n${' '.repeat(lead.length)}`)}\n${lead}` : `${flow}, `,
  );
  return replaceText({ source: item.source, start: item.start, end: item.start }, written.join(''));
}

const textsOf = (json: object): { block: string; flow: string } => ({
  block: stringify(json, { version: '1.1' }).trimEnd(),
  flow: JSON.stringify(json),
});

/** Past this many entries, working out what has to move is not worth a wait on each keystroke. */
const LONGEST_LIST_TO_REORDER = 500;

/** Names entries first in the patch. Each moves up by that, so all that it refers to has to go along. */
function namingFix(below: readonly Node[], names: readonly string[], { by, named }: Lift): Fix | undefined {
  const needed = new Set(names);
  const moved: string[] = [];
  for (const entry of below.toReversed()) {
    const name = rawAt(entry, 'name');
    if (!needed.has(name)) continue;
    moved.unshift(name);
    for (const each of referencesIn(rawAt(entry, 'value'))) needed.add(each);
  }
  if (moved.some((name) => named.has(name))) return undefined;
  return fixOf(
    `Name ${listed(names)} first in the patch`,
    insertedBefore(
      by,
      moved.map((name) => textsOf({ name })),
    ),
  );
}

function liftFindings({ node, trail, above, container }: Occurrence): Finding[] {
  const { lift }: Lifted = node;
  const entries = itemsAt(above.at(-1));
  const [index, places] = [Number(trail.at(-1)), placesOf(entries)];
  const used = new Set(referencesIn(rawAt(node, 'value')));
  const names = [...new Set(lift?.over)].filter((name) => used.has(name) && (places.get(name) ?? 0) > index);
  if (!lift || names.length === 0) return [];
  const variable = rawAt(node, 'name');
  const order = entries.slice(index, index + 8).map((entry) => rawAt(entry, 'name'));
  return [
    liftsReference({
      at: headOriginOf(lift.by),
      summary: `This patch puts ${variable} above ${listed(names)}, so its $(${names[0]}) does not see that entry. New entries come first, and from kustomize ${oneMerge.from} patched ones do too: the built order is ${index > 0 ? '…, ' : ''}${order.join(', ')}${index + 8 < entries.length ? ', …' : '.'}`,
      remedy: `Name ${listed(names)} in the patch, above ${variable}; the name alone will do.`,
      variable,
      containers: container && [container.id],
      fixes: [entries.length > LONGEST_LIST_TO_REORDER ? undefined : namingFix(entries.slice(index + 1), names, lift)],
    }),
  ];
}

const referenceOf = (entry: Node): Node | undefined =>
  at(entry, 'configMapRef', 'name') ?? at(entry, 'secretRef', 'name');

/** A source under the name that its file gives it, since the build has renamed only those that it kept. */
function sourceOf(entry: Node): string {
  const name: BuiltScalar | undefined = scalarAt(referenceOf(entry));
  return `${at(entry, 'secretRef') ? 'Secret' : 'ConfigMap'} ${name?.firstText ?? name?.text}`;
}

/** The variables and the `envFrom` sources that a list holds, at whatever depth. */
function contents(node: Node, key: string | number | undefined): string[] {
  if (node.type === 'scalar') return [];
  if (node.type === 'map') return [...node.entries].flatMap(([field, child]) => contents(child, field));
  if (key === 'envFrom') return node.items.filter(referenceOf).map(sourceOf);
  return node.items.flatMap((item) => (key === 'env' ? rawAt(item, 'name') || [] : contents(item, undefined)));
}

function wholesaleFindings({ node, trail, container }: Occurrence): Finding[] {
  const field = trail.at(-1);
  const known = new Set(contents(node, field));
  return trace(node).past.flatMap(({ node: old, why, cause }: Wholesale) => {
    const dropped = [...new Set(contents(old, field))].filter((name) => !known.has(name));
    for (const name of dropped) known.add(name);
    if (!why || dropped.length === 0) return [];
    const isEnvFrom = field === 'envFrom';
    const isDropped = new Set(dropped);
    const gone = itemsAt(old).filter((entry) => isDropped.has(sourceOf(entry)));
    const [first] = cause === node.replaces?.cause ? itemsAt(node) : [];
    return (isEnvFrom ? replacesEnvFrom : replacesList)({
      at: headOriginOf(cause),
      summary: `This patch replaces ${field} whole, and so removes ${listed(dropped)}: ${WHOLESALE[why]}.`,
      remedy:
        why === 'json-add'
          ? `To append, add to ${field}/- instead.`
          : `Repeat what should stay, or use a JSON patch that adds to ${isEnvFrom ? 'envFrom' : 'env'}/-.`,
      variable: isEnvFrom ? undefined : dropped[0],
      containers: container && [container.id],
      fixes: [
        isEnvFrom
          ? fixOf(
              `Keep ${listed(dropped)}`,
              insertedBefore(
                first,
                gone.map((entry) => textsOf(toJson(entry) as object)),
              ),
            )
          : undefined,
      ],
    });
  });
}

/** The harm that patches did and that no later step mended. */
export const patchFindings = (occurrence: Occurrence): Finding[] =>
  occurrence.node.type === 'list'
    ? wholesaleFindings(occurrence)
    : occurrence.node.type === 'map'
      ? liftFindings(occurrence)
      : [];
