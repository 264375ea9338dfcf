import { type Caches, derived } from '../model/caches.ts';
import { defineRule, type Finding, inputLimit } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { at, itemsAt, type MapNode, type Node, scalarAt, textAt } from '../model/node.ts';
import { headOriginOf, originIn, originOf, type SourceText } from '../model/origin.ts';
import { parseOnce } from './cache.ts';
import { withCause } from './causes.ts';
import { kubectlDialect } from './dialect.ts';
import type { Document, Problem } from './document.ts';
import { normalized, splitDocuments } from './documents.ts';
import { wrapFragment } from './fragments.ts';
import { readItemByItem } from './long-list.ts';
import { parseJson } from './parse-json.ts';
import {
  curlyQuoteFindings,
  describeFinding,
  ordinarySpacesFix,
  setAsideFindings,
  unusualSpaceFinding,
} from './paste-findings.ts';
import { INDENT, type Pasted, readPasted } from './pasted.ts';
import { repeatFindings } from './repeats.ts';
import { isProgramMessage, isPrompt } from './terminal-lines.ts';

const unreadable = defineRule(
  'yaml-syntax',
  'error',
  'kubectl cannot read a document, and stops reading its file.',
  'Mend the YAML at that line. Common causes are uneven indentation, a tab, and a `: ` in text without quotes.',
);
const unrendered = defineRule(
  'unrendered-template',
  'error',
  'The text is a template that has not been rendered.',
  'Give whyenv the chart’s whole folder, or the output of the program that renders the template.',
);
const skippedText = defineRule(
  'skipped-text',
  'warning',
  'A second document has no `---` line, so kubectl skips it.',
  'Put a `---` line above the second document.',
);
const notAnObject = defineRule(
  'not-an-object',
  'error',
  'A document has no `kind` or no `apiVersion`.',
  'Add the `apiVersion` and the `kind`, or take the document out of the manifests.',
);

export interface Read {
  readonly manifests: readonly Manifest[];
  readonly findings: readonly Finding[];
}

interface DocumentRead extends Read {
  /** The error at which kubectl stops reading the file. */
  readonly fatal?: Finding;
  /** True where it parses, and may all the same hold text from a terminal. */
  readonly hasStrayText: boolean;
}

const ENDS_FILE = 'kubectl applies nothing from here to the end of the file.';
const HELM_ACTION = /\{\{[^}\n]{0,80}?(?:\.Values\b|\.Release\.|\.Chart\.|\binclude ")/;
const JINJA_STATEMENT = /\{%[-+]? ?(?:if|for|set|raw|include|macro)\b/;
/** A variable's key or the object's name, whose value a chart prints. */
const TEMPLATED_KEY =
  /^ {1,4}(?:[A-Z][A-Z\d_]*|name): [^{\n]{0,80}\{\{[^}\n]{0,80}?(?:\.Values\b|\.Release\.|\binclude ")/m;

function templateFinding(source: SourceText, offset: number, severity?: 'warning'): Finding {
  return unrendered({
    at: originIn(source, offset, offset + 2),
    severity,
    summary: 'This is a template: {{ … }} means nothing to Kubernetes.',
    remedy: 'For a Helm chart, add its whole folder with Chart.yaml, or paste the output of `helm template`.',
  });
}

function problemFinding(problem: Problem, source: SourceText): Finding {
  const place = originOf(problem);
  if (problem.kind === 'limit') return inputLimit({ at: place, summary: `This document is refused. ${problem.text}` });
  // Quoted braces, as in an alert rule, are valid YAML and no reason to blame a template.
  const action = /\{\{(?<=(?:^|: |- )[ \t]{0,80}..)/m.exec(source.text);
  const onItsLine = (match: RegExpExecArray | null): RegExpExecArray | null =>
    match && originIn(source, match.index, match.index).line === place?.line ? match : null;
  const blamed =
    HELM_ACTION.exec(source.text) ??
    onItsLine(JINJA_STATEMENT.exec(source.text)) ??
    (problem.kind === 'map-key' ? action : onItsLine(action));
  if (blamed) return templateFinding(source, blamed.index);
  const named = withCause(problem, problem.source ?? source);
  return unreadable({ at: originOf(named), summary: `${named.text} ${ENDS_FILE}`, fixes: [ordinarySpacesFix(source)] });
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
export function unwrap(node: Node): Node[] {
  const kind = textAt(node, 'kind') ?? '';
  if (node.type !== 'map' || !kind.endsWith('List') || !node.entries.has('items')) return [node];
  return itemsAt(node, 'items').flatMap((item) => unwrap(kind === 'List' ? item : withListType(item, node)));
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

const USUAL_KEYS = new Set(['apiVersion', 'kind', 'metadata', 'spec', 'data', 'status']);

/** Such a line may well be YAML: `Warning: …` is a key and its value. */
function hasStrayText(root: Node | undefined): boolean {
  const isStray = (key: string): boolean =>
    !USUAL_KEYS.has(key) && (key === 'MANIFEST' || key.includes(' ') || isProgramMessage(`${key}: `) || isPrompt(key));
  return root?.type === 'map' && (root.source?.text[root.start - 1] === ' ' || [...root.entries.keys()].some(isStray));
}

/** Where a document that parses has an action of a chart. */
function helmActionIn({ file, text }: SourceText, objects: readonly MapNode[]): number | undefined {
  const index = text.includes('{{') ? HELM_ACTION.exec(text)?.index : undefined;
  if (index === undefined || /^\s*#/.test(text.slice(text.lastIndexOf('\n', index) + 1))) return undefined;
  // A ConfigMap may well hold a template for some other program.
  const isOfChart = /(?:^|\/)templates\//.test(file) || TEMPLATED_KEY.test(text);
  return isOfChart || !objects.some((node) => at(node, 'data')) ? index : undefined;
}

function interpret(document: Document, complete: boolean): DocumentRead {
  const { root, source } = document;
  const problem = findProblem(document);
  const fragment = root && !complete ? wrapFragment(root) : undefined;
  const nodes = root && !fragment ? unwrap(root) : [];
  const untyped = nodes.map(missingType);
  const misread = root && !problem && !complete ? unusualSpaceFinding(root, source) : undefined;
  const fatal = problem
    ? problemFinding(problem, source)
    : (misread ?? untyped.find((finding) => finding !== undefined));
  const objects = nodes.filter((node, index): node is MapNode => node.type === 'map' && !untyped[index]);
  const findings = fatal ? [fatal] : document.repeats.flatMap(repeatFindings);
  if (root && !fatal) findings.push(...curlyQuoteFindings(root, source));
  if (document.unread) {
    const summary =
      'kubectl silently skips this text: it begins a document only at a --- line that ends in LF or CRLF.';
    findings.push(skippedText({ at: headOriginOf(document.unread), summary, remedy: 'Put such a line above it.' }));
  }
  const action = fatal ? undefined : helmActionIn(source, objects);
  if (action !== undefined) findings.push(templateFinding(source, action, 'warning'));
  return {
    manifests: fragment ? [fragment] : objects.map((node) => ({ node })),
    findings,
    fatal,
    hasStrayText: hasStrayText(root),
  };
}

const interpretWhole = derived((document: Document) => interpret(document, true));
const interpretPart = derived((document: Document) => interpret(document, false));

function documentsOf(whole: SourceText, caches: Caches | undefined): readonly Document[] {
  const asYaml = (): Document[] => splitDocuments(whole, (source) => readItemByItem(source, kubectlDialect, caches));
  if (!/^\s*\{/.test(whole.text)) return asYaml();
  const json = parseOnce(whole, parseJson, caches);
  if (!json.at(-1)?.problem || json.length > 2 || json.at(-1)?.problem?.kind === 'limit') return json;
  // kubectl tries YAML where JSON fails early, which is what admits flow-style YAML and JSON joined by `---`.
  const yaml = asYaml();
  return yaml[0]?.problem && /^\s*\{\s*"/.test(whole.text) ? json : yaml;
}

/** What follows a fatal error is kept too, marked as never sent. */
function readPiece(source: SourceText, complete: boolean, caches: Caches | undefined): DocumentRead {
  const manifests: Manifest[] = [];
  const findings: Finding[] = [];
  let unsent: Finding | undefined;
  let isStray = false;
  for (const document of documentsOf(source, caches)) {
    const read = complete ? interpretWhole(document) : interpretPart(document);
    unsent ??= read.fatal;
    isStray ||= read.hasStrayText;
    for (const manifest of read.manifests) manifests.push(unsent ? { ...manifest, unsent } : manifest);
    for (const finding of read.findings) findings.push(finding);
  }
  return { manifests, findings, fatal: unsent, hasStrayText: isStray };
}

function readPieces(file: string, pasted: Pasted, caches: Caches | undefined): Read {
  const reads = pasted.pieces.map((piece) => readPiece(piece, false, caches));
  // Where no object speaks of a namespace, no variable depends on it, and the setting is left to decide.
  const defaultNamespace = pasted.pieces.some(({ text }) => text.includes('namespace')) ? pasted.namespace : undefined;
  return {
    manifests: reads.flatMap(({ manifests }) =>
      manifests.map((each) => (defaultNamespace ? { ...each, defaultNamespace } : each)),
    ),
    findings: [...setAsideFindings(file, pasted), ...reads.flatMap(({ findings }) => findings)],
  };
}

/**
 * Reads one file as `kubectl apply -f` does. Unless the files are `complete`, text from a terminal or a chat that kubectl
 * would refuse is read without its prompts and fences.
 */
export function readManifests(file: string, text: string, complete: boolean, caches?: Caches): Read {
  const whole = { file, text: normalized(text), firstLine: 1 };
  const read = readPiece(whole, complete, caches);
  if ((!read.fatal && !read.hasStrayText) || read.fatal?.rule === 'input-limit') return read;
  const described = describeFinding(whole);
  if (described) return { manifests: [], findings: [described] };
  const pasted = complete ? undefined : readPasted(whole);
  if (!pasted) return read;
  // kubectl takes an indented text too, as long as it is one document.
  const isValid =
    !read.fatal && pasted.setAside.size === 1 && pasted.setAside.has(INDENT) && !/^ +---/m.test(whole.text);
  return isValid ? read : readPieces(file, pasted, caches);
}
