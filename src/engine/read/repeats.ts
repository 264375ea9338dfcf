import { deleteEntry, fixOf } from '../fixes/edits.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { toJson } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Repeat } from './document.ts';

const duplicateKey = defineRule(
  'duplicate-key',
  'warning',
  'A YAML map has a key twice, and the first is dropped.',
  'Delete one of the two, or join their entries under one key.',
);
const mergeOverwrites = defineRule(
  'merge-overwrites-key',
  'warning',
  'A `<<` merge overwrites a key written above it.',
  'Move the `<<` line to the top of the map.',
);

export const NEEDS_SEPARATOR = 'If a new object begins here, put a --- line above it.';

const REMEDIES = new Map([
  ['kind', NEEDS_SEPARATOR],
  ['name', 'If a new list entry begins here, put a dash in front of it.'],
]);

export function repeatFindings({ key, earlier, later, byMerge }: Repeat): Finding[] {
  const isSame = JSON.stringify(toJson(earlier)) === JSON.stringify(toJson(later));
  const first = headOriginOf(earlier);
  if (isSame && (byMerge || key === 'apiVersion')) return [];
  if (byMerge) {
    const summary = `A << merge below this line overwrites ${key}: kubectl applies a merge at its place in the map.`;
    return [mergeOverwrites({ at: first, summary, remedy: 'Move the << line to the top of the map.' })];
  }
  const dropped =
    earlier.type === 'scalar' ? `its value on line ${first?.line}` : `the whole block on line ${first?.line}`;
  const isSafeToDrop = isSame || (earlier.type === 'scalar' && !REMEDIES.has(key));
  return [
    duplicateKey({
      at: headOriginOf(later),
      severity: isSame ? 'info' : undefined,
      summary: `The key ${key} is written twice in one map. kubectl keeps this one and silently drops ${dropped}.`,
      remedy: REMEDIES.get(key) ?? (earlier.type === 'scalar' ? 'Delete one of them.' : 'Join the two into one block.'),
      fixes: [isSafeToDrop ? fixOf('Drop the earlier duplicate', deleteEntry(earlier)) : undefined],
    }),
  ];
}
