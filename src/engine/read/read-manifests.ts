import { type Caches, derived } from '../model/caches.ts';
import { defineRule, type Finding, inputLimit } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { at, listAt, type MapNode, type Node, scalarAt, textAt } from '../model/node.ts';
import { headOriginOf, originIn, originOf, type SourceText } from '../model/origin.ts';
import { parseOnce } from './cache.ts';
import { withCause } from './causes.ts';
import { kubectlDialect } from './dialect.ts';
import type { Document, Problem } from './document.ts';
import { normalized, splitDocuments } from './documents.ts';
import { wrapFragment } from './fragments.ts';
import { readItemByItem } from './long-list.ts';
import { parseJson } from './parse-json.ts';
import { repeatFindings } from './repeats.ts';

const unreadable = defineRule('yaml-syntax', 'error', 'kubectl cannot read a document, and stops reading its file.');
const unrendered = defineRule('unrendered-template', 'error', 'The text is a template that has not been rendered.');
const skippedText = defineRule('skipped-text', 'warning', 'A second document has no `---` line, so kubectl skips it.');
const notAnObject = defineRule('not-an-object', 'error', 'A document has no `kind` or no `apiVersion`.');

export interface Read {
  readonly manifests: readonly Manifest[];
  readonly findings: readonly Finding[];
}

interface DocumentRead extends Read {
  /** The error at which kubectl stops reading the file. */
  readonly fatal?: Finding;
}

const ENDS_FILE = 'kubectl applies nothing from here to the end of the file.';
const HELM_ACTION = /\{\{[^}\n]{0,80}?(?:\.Values\b|\.Release\.|\.Chart\.|\binclude ")/;

function templateFinding(source: SourceText, offset: number, severity?: 'warning'): Finding {
  return unrendered({
    at: originIn(source, offset, offset + 2),
    severity,
    summary: 'This is a template: {{ … }} means nothing to Kubernetes.',
    remedy: 'For a Helm chart, run `helm template` and paste its output.',
  });
}

function problemFinding(problem: Problem, source: SourceText): Finding {
  const place = originOf(problem);
  if (problem.kind === 'limit') return inputLimit({ at: place, summary: `This document is refused. ${problem.text}` });
  // Quoted braces, as in an alert rule, are valid YAML and no reason to blame a template.
  const action = /(?<=(?:^|: |- )[ \t]{0,80})\{\{/m.exec(source.text);
  const isToBlame =
    action && (problem.kind === 'map-key' || originIn(source, action.index, action.index).line === place?.line);
  const offset = HELM_ACTION.exec(source.text)?.index ?? (isToBlame ? action.index : undefined);
  if (offset !== undefined) return templateFinding(source, offset);
  const named = withCause(problem, problem.source ?? source);
  return unreadable({ at: originOf(named), summary: `${named.text} ${ENDS_FILE}` });
}

/** JSON has no infinity, so kubectl fails when it converts one. */
function notFinite(node: Node): Node | undefined {
  if (node.type === 'scalar') return typeof node.value === 'number' && !Number.isFinite(node.value) ? node : undefined;
  for (const child of node.type === 'map' ? node.entries.values() : node.items) {
    const found = notFinite(child);
    if (found) return found;
  }
  return undefined;
}

function findProblem({ source, root, problem }: Document): Problem | undefined {
  const infinite = !problem && root && /\.(?:inf|nan)/i.test(source.text) && notFinite(root);
  if (!infinite) return problem;
  return { ...infinite, kind: 'not-finite', text: 'YAML reads this as a number that JSON cannot hold; quote it.' };
}

/** The object itself or, for a list of any kind, its items. */
function unwrap(node: Node): Node[] {
  const items = listAt(node, 'items');
  const kind = textAt(node, 'kind') ?? '';
  if (node.type !== 'map' || !kind.endsWith('List') || !(items || node.entries.has('items'))) return [node];
  return (items?.items ?? []).flatMap((item) => unwrap(kind === 'List' ? item : withListType(item, node)));
}

function withListType(item: Node, list: MapNode): Node {
  const [apiVersion, kind] = [scalarAt(list, 'apiVersion'), scalarAt(list, 'kind')];
  if (item.type !== 'map' || at(item, 'kind') || at(item, 'apiVersion') || !apiVersion || !kind) return item;
  const text = kind.text.slice(0, -'List'.length);
  const entries = new Map([['apiVersion', apiVersion], ['kind', { ...kind, text, value: text }], ...item.entries]);
  return { ...item, entries };
}

function missingType(node: Node): Finding | undefined {
  const missing = ['apiVersion', 'kind'].filter(
    (key) => typeof scalarAt(node, key)?.value !== 'string' || !textAt(node, key),
  );
  if (missing.length === 0) return undefined;
  const shape =
    node.type === 'map' ? `has no ${missing.join(' and no ')}` : `is ${node.type === 'list' ? 'a list' : 'plain text'}`;
  return notAnObject({
    at: headOriginOf(node),
    summary: `This document ${shape}, so it is no Kubernetes object. ${ENDS_FILE}`,
    realError: node.type === 'map' ? missing.map((key) => `${key} not set`).join(', ') : 'invalid object to validate',
  });
}

function interpret(document: Document, complete: boolean): DocumentRead {
  const { root, source } = document;
  const problem = findProblem(document);
  const fragment = root && !complete ? wrapFragment(root) : undefined;
  const nodes = root && !fragment ? unwrap(root) : [];
  const untyped = nodes.map(missingType);
  const fatal = problem ? problemFinding(problem, source) : untyped.find((finding) => finding !== undefined);
  const objects = nodes.filter((node, index): node is MapNode => node.type === 'map' && !untyped[index]);
  const findings = fatal ? [fatal] : document.repeats.flatMap(repeatFindings);
  if (document.unread) {
    const summary =
      'kubectl silently skips this text: it begins a document only at a --- line that ends in LF or CRLF.';
    findings.push(skippedText({ at: headOriginOf(document.unread), summary, remedy: 'Put such a line above it.' }));
  }
  // A ConfigMap may well hold a template for some other program.
  const action = fatal || objects.some((node) => at(node, 'data')) ? null : HELM_ACTION.exec(source.text);
  if (action && !/^\s*#/.test(source.text.slice(source.text.lastIndexOf('\n', action.index) + 1))) {
    findings.push(templateFinding(source, action.index, 'warning'));
  }
  return { manifests: fragment ? [fragment] : objects.map((node) => ({ node })), findings, fatal };
}

const interpretWhole = derived((document: Document) => interpret(document, true));
const interpretPart = derived((document: Document) => interpret(document, false));

function documentsOf(file: string, text: string, caches: Caches | undefined): readonly Document[] {
  const whole = { file, text: normalized(text), firstLine: 1 };
  const asYaml = (): Document[] => splitDocuments(whole, (source) => readItemByItem(source, kubectlDialect, caches));
  if (!/^\s*\{/.test(whole.text)) return asYaml();
  const json = parseOnce(whole, parseJson, caches);
  if (!json.at(-1)?.problem || json.length > 2 || json.at(-1)?.problem?.kind === 'limit') return json;
  // kubectl tries YAML where JSON fails early, which is what admits flow-style YAML and JSON joined by `---`.
  const yaml = asYaml();
  return yaml[0]?.problem && /^\s*\{\s*"/.test(whole.text) ? json : yaml;
}

/** Reads one file as `kubectl apply -f` does. What follows a fatal error is kept too, marked as never sent. */
export function readManifests(file: string, text: string, complete: boolean, caches?: Caches): Read {
  const manifests: Manifest[] = [];
  const findings: Finding[] = [];
  let unsent: Finding | undefined;
  for (const document of documentsOf(file, text, caches)) {
    const read = complete ? interpretWhole(document) : interpretPart(document);
    unsent ??= read.fatal;
    for (const manifest of read.manifests) manifests.push(unsent ? { ...manifest, unsent } : manifest);
    for (const finding of read.findings) findings.push(finding);
  }
  return { manifests, findings };
}
