import { plainNode } from '../../../model/build.ts';
import { type Caches, derived } from '../../../model/caches.ts';
import type { ScenarioFile } from '../../../model/file-set.ts';
import { inputLimit } from '../../../model/finding.ts';
import { at, isNull, type MapNode, type Node, type Scalar } from '../../../model/node.ts';
import { originOf, type SourceText } from '../../../model/origin.ts';
import { withCause } from '../../../read/causes.ts';
import { type Dialect, kubectlDialect } from '../../../read/dialect.ts';
import type { Document } from '../../../read/document.ts';
import { normalized, readYaml, splitDocuments } from '../../../read/documents.ts';
import { ordinarySpacesFix } from '../../../read/paste-findings.ts';
import { manifestDialect } from '../core/dialect.ts';
import { mapChildren } from '../core/edit.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { rawAt } from '../core/resources.ts';
import { Failure, fail, type Run } from '../core/run.ts';
import { decode, type Shape } from './shape.ts';

export const sourceOf = ({ name, text }: ScenarioFile): SourceText => ({
  file: name,
  text: normalized(text),
  firstLine: 1,
});

/** A null at the head of a file. */
export const startOf = (file: ScenarioFile): Scalar => plainNode(null, { source: sourceOf(file), start: 0, end: 0 });

/** The node, less the line break that the reader gives a block scalar at the very end of a text that has none. */
function unterminated(node: Node, length: number): Node {
  if (node.end < length) return node;
  if (node.type !== 'scalar') return mapChildren(node, (child) => unterminated(child, length));
  const text = node.text.replace(/\n$/, '');
  return node.style === 'block' && text !== node.text ? { ...node, text, value: text } : node;
}

const unterminatedDocument = derived(
  (document: Document): Document => ({
    ...document,
    root: document.root && unterminated(document.root, document.source.text.length),
  }),
);

export function documentsOf(source: SourceText, dialect: Dialect, caches: Caches): Document[] {
  return splitDocuments(source, (piece) => {
    const document = readYaml(piece, dialect, caches);
    return /(^|\n) *$/.test(piece.text.slice(-200)) ? document : unterminatedDocument(document);
  });
}

/** The document itself, unless kustomize cannot read it. */
export function readable(document: Document): Document {
  const { problem, source } = document;
  if (!problem) return document;
  if (problem.kind === 'limit') {
    throw new Failure(inputLimit({ at: originOf(problem), summary: `This document is refused. ${problem.text}` }));
  }
  const isTemplate = /(?:: |- |^)\{\{/m.test(source.text);
  const remedy = isTemplate ? 'Render the template first.' : problem.kind === 'map-key' ? 'Quote the key.' : undefined;
  const named = withCause(problem, problem.source ?? source);
  return fail(named, named.text, { remedy, fixes: [ordinarySpacesFix(source)] });
}

/** Of a kustomization or a file of settings, kustomize reads only the first document. */
export function firstDocument({ caches }: Run, file: ScenarioFile): Document | undefined {
  const [document] = documentsOf(sourceOf(file), kubectlDialect, caches);
  return document && readable(document);
}

/** A file of settings, such as a configuration or a list of replacements. */
export function readSettings(run: Run, file: ScenarioFile, shapeOf: (root: Node) => Shape, isStrict = false): Node {
  const root = firstDocument(run, file)?.root ?? startOf(file);
  return decode(root, shapeOf(root), { releases: run.settings, isStrict });
}

function checkValues(node: Node): void {
  if (node.type === 'scalar') {
    if (typeof node.value !== 'number' || Number.isFinite(node.value)) return;
    fail(node, 'YAML reads this as a number that JSON cannot hold.', { remedy: 'Quote it.' });
  }
  for (const child of node.type === 'list' ? node.items : node.entries.values()) {
    if (node.type === 'list' && isNull(child)) fail(child, 'This list item is empty.', { remedy: 'Delete its dash.' });
    checkValues(child);
  }
}

const checkOnce = derived(checkValues);

/** A node that an alias put in a second place. */
export type Aliased = Node & { readonly isAlias?: boolean };

const keepsLists = kustomizeReleases.change(
  '5.5.0',
  'An object whose kind ends in List, and that has no items, is kept.',
);
const expandsAliases = kustomizeReleases.change(
  '4.4.0',
  'Aliases are expanded on loading. Before, any patch of an object dropped each field that was an alias.',
);

function markAliases(object: MapNode): MapNode {
  const seen = new Set<Node>();
  const mark = (node: Node): Aliased =>
    seen.has(node) ? { ...node, isAlias: true } : seen.add(node) && mapChildren(node, mark);
  return mapChildren(object, mark);
}

function unwrap(node: Node): MapNode[] {
  if (node.type !== 'map') {
    fail(node, `This is ${node.type === 'list' ? 'a list' : 'plain text'}, and no Kubernetes object.`);
  }
  if (node.entries.size === 0) return [];
  const kind = rawAt(node, 'kind');
  if (!kind) fail(node, 'This object has no kind.');
  if (kind.endsWith('List') && node.entries.has('items')) {
    const items = at(node, 'items');
    if (items && items.type !== 'list') fail(items, 'items must be a list.');
    return items ? items.items.flatMap(unwrap) : [];
  }
  if (!kind.endsWith('List') && !rawAt(node, 'metadata', 'name')) fail(node, `This ${kind} has no metadata.name.`);
  checkOnce(node);
  return [node];
}

/** The objects in a file or in an inline patch, with Lists opened. */
export function objectsOf(run: Run, source: SourceText, dialect = manifestDialect(run.settings)): MapNode[] {
  return documentsOf(source, dialect, run.caches).flatMap((document) => {
    const { root } = readable(document);
    const objects = (root ? unwrap(root) : []).filter(
      (node) => keepsLists.in(run.settings) || !rawAt(node, 'kind').endsWith('List'),
    );
    return expandsAliases.in(run.settings) || !document.source.text.includes('*') ? objects : objects.map(markAliases);
  });
}
