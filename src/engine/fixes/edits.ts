import type { Fix, TextEdit } from '../model/finding.ts';
import {
  at,
  type ListNode,
  listAt,
  type MapNode,
  mapsAt,
  type Node,
  type Scalar,
  scalarAt,
  textOf,
} from '../model/node.ts';
import { originIn, type SourceText, type Span } from '../model/origin.ts';
import { byText } from '../model/prose.ts';
import type { Holder } from '../report.ts';

/** A span whose text stands in a file as it is, so that it can be edited. */
type Editable = Span & { readonly source: SourceText };

const isEditable = (span: Span | undefined): span is Editable => span?.source !== undefined && !span.source.within;

/** Past this many entries in `env`, working out a safe edit is not worth a wait on each keystroke. */
export const LONGEST_LIST_TO_EDIT = 500;

export const writtenText = (span: Span): string => span.source?.text.slice(span.start, span.end) ?? '';

export const lineStart = ({ text }: SourceText, offset: number): number =>
  offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0;

export const columnOf = (source: SourceText, offset: number): number => offset - lineStart(source, offset);

export function edit(source: SourceText, start: number, end: number, text: string): TextEdit {
  const from = originIn(source, start, start);
  const to = originIn(source, end, end);
  const indented = text.replaceAll('\n', `\n${' '.repeat(source.indent ?? 0)}`);
  return {
    file: from.file,
    line: from.line,
    column: from.column,
    endLine: to.line,
    endColumn: to.column,
    text: indented,
  };
}

function overlap(edits: readonly TextEdit[]): boolean {
  const sorted = edits.toSorted((a, b) => byText(a.file, b.file) || a.line - b.line || a.column - b.column);
  return sorted.some(({ file, line, column }, index) => {
    const before = sorted[index - 1];
    return before?.file === file && (before.endLine - line || before.endColumn - column) > 0;
  });
}

/** A fix, where each of its edits can be made and they can be made together. */
export function fixOf(title: string, ...edits: readonly (TextEdit | undefined)[]): Fix | undefined {
  return edits.every((each) => each !== undefined) && !overlap(edits) ? { title, edits } : undefined;
}

export function replaceText(span: Span, text: string): TextEdit | undefined {
  return isEditable(span) ? edit(span.source, span.start, span.end, text) : undefined;
}

/** Replaces `search` wherever it stands in a scalar's own text, which keeps the quoting and all else. */
export function replaceInside(
  scalar: Scalar,
  search: string | RegExp,
  replacement: string | ((found: string) => string),
): (TextEdit | undefined)[] {
  if (!isEditable(scalar)) return [undefined];
  const edits: TextEdit[] = [];
  const pattern = typeof search === 'string' ? new RegExp(search.replace(/\W/g, '\\$&'), 'g') : search;
  for (const { 0: found, index } of writtenText(scalar).matchAll(pattern)) {
    const text = typeof replacement === 'string' ? replacement : replacement(found);
    edits.push(edit(scalar.source, scalar.start + index, scalar.start + index + found.length, text));
  }
  return edits.length > 0 ? edits : [undefined];
}

/** Puts quotes round a plain scalar. The edits hold no part of the value, which may be secret. */
export function quoteValue(scalar: Scalar): Fix | undefined {
  if (!isEditable(scalar) || scalar.style !== 'plain' || writtenText(scalar) !== scalar.text) return undefined;
  const { source, start, end } = scalar;
  return fixOf('Quote the value', edit(source, start, start, '"'), edit(source, end, end, '"'));
}

export function renameKey(child: Node, key: string, renamed: string): Fix | undefined {
  if (!isEditable(child) || child.keyStart === undefined) return undefined;
  const start = child.source.text.indexOf(key, child.keyStart);
  if (start < 0 || start > child.keyStart + 1) return undefined;
  return fixOf(`Rename to ${renamed}`, edit(child.source, start, start + key.length, renamed));
}

/** From the start of an item's `-` line to the end of its last line, for an item of a block list. */
function itemLines(item: Node): Editable | undefined {
  if (!isEditable(item)) return undefined;
  const { source } = item;
  const start = lineStart(source, item.start);
  if (!/^ *- +(&\S+ +)?$/.test(source.text.slice(start, item.start))) return undefined;
  const end = source.text.indexOf('\n', item.start + writtenText(item).trimEnd().length);
  return { source, start, end: end < 0 ? source.text.length : end };
}

/** Takes out whole lines together with the break in front of them, or after them at the top of a document. */
function deleteLines({ source, start, end }: Editable): TextEdit {
  return start > 0 ? edit(source, start - 1, end, '') : edit(source, start, end + 1, '');
}

/** Takes an item out of a flow list, with the comma on one side of it. */
function deleteFlowItem({ source, start, end }: Editable): TextEdit | undefined {
  const comma = /\s*,\s*/y;
  comma.lastIndex = end;
  if (comma.test(source.text)) return edit(source, start, comma.lastIndex, '');
  const before = source.text.slice(0, start).trimEnd();
  return before.endsWith(',') ? edit(source, before.length - 1, end, '') : undefined;
}

export function deleteItem(item: Node): TextEdit | undefined {
  if (!isEditable(item) || /(^|\s)&\w/.test(writtenText(itemLines(item) ?? item))) return undefined;
  const lines = itemLines(item);
  return lines ? deleteLines(lines) : deleteFlowItem(item);
}

/** Takes out a block map's entry that stands on lines of its own. */
export function deleteEntry(child: Node): TextEdit | undefined {
  if (!isEditable(child) || child.keyStart === undefined) return undefined;
  const { source } = child;
  const start = lineStart(source, child.keyStart);
  const valueEnd = child.start + writtenText(child).trimEnd().length;
  const end = source.text.indexOf('\n', valueEnd);
  const around = source.text.slice(start, child.keyStart) + source.text.slice(valueEnd, end);
  return /^\s*(#.*)?$/.test(around) && end >= 0 ? deleteLines({ source, start, end }) : undefined;
}

/** Widens whole lines to take in the comment lines straight above them. */
function withComments(lines: Editable): Editable {
  let { start } = lines;
  while (start > 0) {
    const above = lineStart(lines.source, start - 1);
    if (!/^ *#/.test(lines.source.text.slice(above, start))) break;
    start = above;
  }
  return { ...lines, start };
}

/** Moves a list item, with its comments, in front of an earlier item of the same list. */
export function moveAbove(item: Node, target: Node): (TextEdit | undefined)[] {
  if (!isEditable(item) || item.source !== target.source || item.start < target.start) return [undefined];
  const { source } = item;
  const [moved, anchor] = [itemLines(item), itemLines(target)];
  if (!moved && !anchor) {
    return [edit(source, target.start, target.start, `${writtenText(item)}, `), deleteFlowItem(item)];
  }
  if (!moved || !anchor || columnOf(source, item.start) !== columnOf(source, target.start)) return [undefined];
  const lines = withComments(moved);
  const { start } = withComments(anchor);
  return [edit(source, start, start, `${writtenText(lines)}\n`), deleteLines(lines)];
}

/** Repeats items of other block lists at the head of a block list. Anchors and aliases would not carry over. */
export function copyItems(items: readonly Node[], list: ListNode): TextEdit | undefined {
  const head = list.items[0]?.source === list.source ? list.items[0] && itemLines(list.items[0]) : undefined;
  const copies = items.flatMap((item) => itemLines(item) ?? []).map(writtenText);
  if (!head || copies.length < items.length || copies.some((text) => /\s[&*]\w/.test(text))) return undefined;
  const indent = ' '.repeat(writtenText(head).indexOf('-'));
  const shifted = copies.map((text) => text.replace(new RegExp(`^ {${text.indexOf('-')}}`, 'gm'), indent));
  const { source, start } = withComments(head);
  return edit(source, start, start, `${shifted.join('\n').replaceAll('\r', '')}\n`);
}

/** Inserts in front of the key or item at `offset`, in the style of the collection that holds it. */
function insertBefore(parent: Editable, offset: number, block: readonly string[], flow: string): TextEdit {
  const { source } = parent;
  const lineBreak = `\n${' '.repeat(columnOf(source, offset))}`;
  if (!/[[{]/.test(source.text[parent.start] ?? '')) {
    return edit(source, offset, offset, block.join(lineBreak) + lineBreak);
  }
  const startsLine = source.text.slice(lineStart(source, offset), offset).trim() === '';
  return edit(source, offset, offset, `${flow},${startsLine ? lineBreak : ' '}`);
}

function addEntry(map: MapNode, beforeKey: string, block: readonly string[], flow: string): TextEdit | undefined {
  if (!isEditable(map)) return undefined;
  const offset = [map.entries.get(beforeKey), ...map.entries.values()]
    .map((child) => (child?.source === map.source ? child.keyStart : undefined))
    .find((keyStart) => keyStart !== undefined && keyStart >= map.start && keyStart < map.end);
  return offset === undefined ? undefined : insertBefore(map, offset, block, flow);
}

export function disableServiceLinks(podSpec: MapNode): Fix | undefined {
  const title = 'Turn Service links off';
  const present = podSpec.entries.get('enableServiceLinks');
  if (present?.source && /^"?enableServiceLinks/.test(present.source.text.slice(present.keyStart))) {
    return fixOf(title, replaceText(present, writtenText(present) ? 'false' : ' false'));
  }
  return fixOf(title, addEntry(podSpec, 'containers', ['enableServiceLinks: false'], '"enableServiceLinks": false'));
}

/** Adds an entry at the head of a container's `env`. `block` has its lines without the dash. */
function addEnvEntry(container: MapNode, block: readonly string[], json: object): TextEdit | undefined {
  const lines = block.map((line, index) => (index === 0 ? `- ${line}` : `  ${line}`));
  const flow = JSON.stringify(json);
  const list = listAt(container, 'env');
  const isWritten = isEditable(list) && /^[-[]/.test(writtenText(list));
  if (!isWritten) {
    if (/^ *(- )?"?env"?:/m.test(writtenText(container))) return undefined;
    return addEntry(container, 'envFrom', ['env:', ...lines.map((line) => `  ${line}`)], `"env": [${flow}]`);
  }
  if (/^\[\s*\]$/.test(writtenText(list))) return replaceText(list, `[${flow}]`);
  const isFlow = writtenText(list).startsWith('[');
  const offset = isFlow ? list.start + 1 + writtenText(list).slice(1).search(/\S/) : list.start;
  return insertBefore(list, offset, lines, flow);
}

/** Plain where YAML would read it back as the same string. */
const yamlText = (text: string): string =>
  /^[A-Za-z_][-\w.]{5,}$|^[A-Za-z]+[-_.][-\w.]+$/.test(text) ? text : JSON.stringify(text);

export function setInEnv(container: MapNode, name: string, value: string, title: string): Fix | undefined {
  const block = [`name: ${yamlText(name)}`, `value: ${JSON.stringify(value)}`];
  return fixOf(title, addEnvEntry(container, block, { name, value }));
}

/** Names one key of an `envFrom` source in `env`, where it beats whatever looks only at `env`. */
export function pinInEnv(container: MapNode, name: string, holder: Holder): Fix | undefined {
  if (holder.kind === 'Service' || holder.key === undefined) return undefined;
  const [whole, byKey] = holder.kind === 'Secret' ? ['secretRef', 'secretKeyRef'] : ['configMapRef', 'configMapKeyRef'];
  const reference = mapsAt(container, 'envFrom')
    .map((entry) => scalarAt(at(entry, whole), 'name'))
    .find((each) => each && textOf(each) === holder.name);
  // kustomize adds prefixes and hashes later, so the fix has to use the name as the file has it.
  const object = (reference && /^["']?([-a-z0-9.]+)["']?$/.exec(writtenText(reference))?.[1]) || holder.name;
  const block = [
    `name: ${yamlText(name)}`,
    'valueFrom:',
    `  ${byKey}:`,
    `    name: ${yamlText(object)}`,
    `    key: ${yamlText(holder.key)}`,
  ];
  const json = { name, valueFrom: { [byKey]: { name: object, key: holder.key } } };
  return fixOf(`Pin ${name} in env`, addEnvEntry(container, block, json));
}
