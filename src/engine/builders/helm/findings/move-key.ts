import { applyFix } from '../../../fixes/apply-fix.ts';
import {
  columnOf,
  deleteEntry,
  edit,
  fixOf,
  lineStart,
  renameKey,
  replaceText,
  writtenText,
} from '../../../fixes/edits.ts';
import type { Fix, TextEdit } from '../../../model/finding.ts';
import { entriesAt, isNull, type Node, toJson } from '../../../model/node.ts';
import type { SourceText } from '../../../model/origin.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readDocuments } from '../../../read/documents.ts';
import type { Meant } from '../explain/suggest.ts';
import type { Layer } from '../values/layers.ts';
import { childAt, isLeaf, pathText, type Step, walk } from '../values/paths.ts';

/** A document's leaves as text, with those under `from` put under `to`. */
function leavesOf(root: Node, from: readonly Step[] = [], to: readonly Step[] = []): string {
  const leaves: string[] = [];
  walk(root, (node, path) => {
    const isMoved = from.every((step, index) => path[index] === step);
    // A parent that was left empty by a wrong indent gets its child back.
    if (isNull(node) && path.every((step, index) => to[index] === step)) return;
    if (isLeaf(node)) leaves.push(JSON.stringify([isMoved ? [...to, ...path.slice(from.length)] : path, toJson(node)]));
  });
  return leaves.sort().join('\n');
}

/** True where a fix moves what it should, and changes nothing else. */
function doesJustThat(fix: Fix, { source, keyStart }: Node, from: readonly Step[], to: readonly Step[]): boolean {
  if (!source || source.indent || source.within) return false;
  const before = readDocuments(source.file, source.text, kubectlDialect)[0]?.root;
  if (!before) return false;
  // The values may stand inside another object, as those of a HelmRelease do.
  let above: readonly Step[] = [];
  walk(before, (node, path) => {
    if (node.keyStart === keyStart) above = path.slice(0, -from.length);
  });
  const text = applyFix({ [source.file]: '\n'.repeat(source.firstLine - 1) + source.text }, fix)[source.file] ?? '';
  const [document, other] = readDocuments(source.file, text, kubectlDialect);
  return (
    !other &&
    !!document?.root &&
    !document.problem &&
    document.repeats.length === 0 &&
    leavesOf(document.root) === leavesOf(before, [...above, ...from], [...above, ...to])
  );
}

/** Puts `lead` in place of all from the line of `top` to `first`, and shifts the lines from there to the end of `node`. */
function reindent(node: Node, top: number, first: number, lead: string, shift: number): TextEdit[] {
  const source = node.source as SourceText;
  const edits = [edit(source, lineStart(source, top), first, lead)];
  for (const { 1: spaces = '', index } of source.text.slice(first, node.end).matchAll(/\n( *)(?=\S)/g)) {
    const start = first + index + 1;
    if (shift !== 0)
      edits.push(
        edit(source, start, start + Math.min(spaces.length, Math.max(0, -shift)), ' '.repeat(Math.max(0, shift))),
      );
  }
  return edits;
}

/** Ways to give a key other parents without moving its text, so that no edit holds a value. */
function* inPlace(
  { values }: Layer,
  node: Node,
  from: readonly Step[],
  { change, path: to }: Meant,
): Generator<TextEdit[]> {
  const { source, keyStart } = node;
  if (!source || keyStart === undefined) return;
  const firstKeyOf = (map: Node | undefined): number | undefined =>
    map?.type === 'map' ? [...map.entries.values()][0]?.keyStart : undefined;
  const first = change === 'unwrap' ? firstKeyOf(node) : keyStart;
  const parents = change === 'unwrap' ? to : to.slice(0, -1);
  if (first === undefined) return;
  // Of `log.level`, written as one key, only the last part stays.
  const dotted = change === 'move' ? String(from.at(-1)).length - String(to.at(-1)).length : 0;
  // The keys above it that hold nothing else go with it.
  let depth = from.length;
  while (depth > 1 && entriesAt(childAt(values, from.slice(0, depth - 1))).size === 1) depth -= 1;
  for (const top of new Set([keyStart, childAt(values, from.slice(0, depth))?.keyStart ?? keyStart])) {
    if (source.text.slice(top, first).includes('#')) continue;
    for (let kept = parents.length; kept >= 0; kept -= 1) {
      const parent = childAt(values, parents.slice(0, kept));
      const model = isNull(parent) ? parent?.keyStart : firstKeyOf(parent);
      if (model === undefined) continue;
      const column = columnOf(source, model) + (isNull(parent) ? 2 : 0);
      const added = parents.slice(kept);
      const indent = (level: number): string => ' '.repeat(column + 2 * level);
      const lead = added.map((key, level) => `${indent(level)}${key}:\n`).join('') + indent(added.length);
      yield reindent(node, top, first + dotted, lead, indent(added.length).length - columnOf(source, first));
    }
  }
}

/** Takes a key's lines to the head of the map that should hold it, where that stands elsewhere in the file. */
function* toOtherPlace({ values }: Layer, node: Node, { change, path: to }: Meant): Generator<TextEdit[]> {
  const { source, keyStart } = node;
  const cut = change === 'move' ? deleteEntry(node) : undefined;
  if (!cut || !source || keyStart === undefined) return;
  const lines = source.text.slice(keyStart, source.text.indexOf('\n', node.start + writtenText(node).trimEnd().length));
  for (let kept = to.length - 1; kept >= 0; kept -= 1) {
    const [first] = entriesAt(childAt(values, to.slice(0, kept))).values();
    if (first?.keyStart === undefined || first.source !== source) continue;
    const indent = (level: number): string => ' '.repeat(columnOf(source, first.keyStart ?? 0) + 2 * level);
    const parents = to.slice(kept, -1).map((key, level) => `${key}:\n${indent(level + 1)}`);
    const moved = lines.replace(new RegExp(`\\n {${columnOf(source, keyStart)}}`, 'g'), `\n${indent(parents.length)}`);
    yield [cut, edit(source, first.keyStart, first.keyStart, `${parents.join('')}${moved}\n${indent(0)}`)];
  }
}

function flagFix(node: Node, from: readonly Step[], to: readonly Step[], title: string): Fix | undefined {
  const { source, keyStart } = node;
  const written = pathText(from) + (to.length === 0 ? '.' : '');
  if (!source || keyStart === undefined || !source.text.startsWith(written, keyStart)) return undefined;
  // The other keys of the flag that begin the same way would stay behind.
  if (source.text.includes(`,${written}`, keyStart)) return undefined;
  return fixOf(title, replaceText({ source, start: keyStart, end: keyStart + written.length }, pathText(to)));
}

/** Puts a key of the user's where the chart reads it. */
export function moveKey(layer: Layer, node: Node, from: readonly Step[], meant: Meant): Fix | undefined {
  const { change, path: to, isSure } = meant;
  if (!isSure) return undefined;
  const title = {
    rename: `Rename to ${to.at(-1)}`,
    move: `Move to ${pathText(to)}`,
    unwrap: `Take ${from.at(-1)} away`,
  }[change];
  if (layer.assignments) return flagFix(node, from, to, title);
  if (change === 'rename')
    return childAt(layer.values, to) ? undefined : renameKey(node, String(from.at(-1)), String(to.at(-1)));
  for (const edits of [...inPlace(layer, node, from, meant), ...toOtherPlace(layer, node, meant)]) {
    const fix = fixOf(title, ...edits);
    if (fix && doesJustThat(fix, node, from, to)) return fix;
  }
  return undefined;
}
