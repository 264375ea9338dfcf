import { LIMITS } from '../limits.ts';
import { type Caches, derived } from '../model/caches.ts';
import { contentOf, type Scalar } from '../model/node.ts';
import { lineStartsOf, originOf, type SourceText } from '../model/origin.ts';
import { valueText } from '../model/value.ts';
import { type Parser, parseOnce } from './cache.ts';
import type { Dialect } from './dialect.ts';
import type { Document } from './document.ts';
import { withInputsOf } from './embedded-inputs.ts';
import { parseYaml } from './parse-yaml.ts';
import { readQuickly } from './quick-yaml.ts';

const parserFor = derived(
  (dialect: Dialect): Parser =>
    (source) => {
      const root = readQuickly(source, dialect);
      return [root ? { source, root, repeats: [] } : parseYaml(source, dialect)];
    },
);

/** A file's text as the readers see it: LF line ends, and no byte order mark. Lines and columns stay the editor's. */
export const normalized = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count += 1;
  return count;
}

/** The line breaks in a document's text. */
export const linesOf = ({ source }: Document): number => lineStartsOf(source).length - 1;

/** Reads one YAML document. With `caches`, it gives the nodes of the last time that this text stood here. */
export const readYaml = (source: SourceText, dialect: Dialect, caches?: Caches): Document =>
  parseOnce(source, parserFor(dialect), caches)[0] as Document;

const SEPARATOR = /---[^\S\n]*(?:#|\n|$)/y;
const HELM_SOURCE = /^\s*# Source: (\S.*)/;

/** Cuts at lines that begin with `---`, as kubectl and kustomize both do before any parser sees the text. */
export function splitDocuments(whole: SourceText, read: (source: SourceText) => Document): Document[] {
  const documents: Document[] = [];
  const { file, text, indent, within } = whole;
  let { firstLine } = whole;
  let faults = 0;
  for (let start = 0, end = 0; start < text.length && faults < LIMITS.faultyDocuments; start = end) {
    const isSeparator = text.startsWith('---', start);
    end = text.indexOf(isSeparator ? '\n' : '\n---', start) + 1 || text.length;
    SEPARATOR.lastIndex = start;
    if (isSeparator && SEPARATOR.test(text)) {
      firstLine += 1;
      continue;
    }
    const piece = text.slice(text[start] === '\uFEFF' ? start + 1 : start, end);
    const source = { file, text: piece, firstLine, indent, within, helmSource: HELM_SOURCE.exec(piece)?.[1] };
    const sentence = 'Only a comment may follow --- on its line.';
    const document: Document = isSeparator
      ? { source, problem: { kind: 'separator', text: sentence, source, start: 0, end: piece.length }, repeats: [] }
      : read(source);
    const root = whole.holder && document.root && withInputsOf(whole.holder)(document.root);
    if (document.root ?? document.problem) documents.push(root ? { ...document, root } : document);
    if (document.problem) faults += 1;
    firstLine += linesOf(document);
  }
  return documents;
}

/** The documents of a YAML file, without the empty ones. */
export function readDocuments(file: string, text: string, dialect: Dialect, caches?: Caches): Document[] {
  return splitDocuments({ file, text: normalized(text), firstLine: 1 }, (source) => readYaml(source, dialect, caches));
}

function placeOfContent(scalar: Scalar, text: string): SourceText {
  const outer = scalar.source;
  const origin = originOf(scalar);
  if (!outer || !origin) return { file: '', text, firstLine: 1 };
  const written = outer.text.slice(scalar.start, scalar.end);
  // A template may have put in lines of its own.
  const keepsLines = !scalar.derivation || countLines(text.trimEnd()) <= countLines(written);
  const isWholeFile =
    !outer.within && outer.firstLine === 1 && written.length === outer.text.length && text.includes('\n');
  if (keepsLines && isWholeFile) return { file: outer.file, text: normalized(text), firstLine: 1 };
  if (!keepsLines || scalar.style !== 'block' || outer.within || !written.startsWith('|')) {
    return { file: outer.file, text, firstLine: origin.line, within: origin };
  }
  const indentOf = (lines: string): number => /^( *)\S/m.exec(lines)?.[1]?.length ?? 0;
  const indent = (outer.indent ?? 0) + indentOf(written.slice(written.indexOf('\n') + 1)) - indentOf(text);
  return { file: outer.file, text, firstLine: origin.line + 1, indent };
}

/** The text of a string as a source of its own. Its origins are exact for a literal block (`|`) and for a whole file. */
export function embeddedSource(scalar: Scalar): SourceText {
  const source = placeOfContent(scalar, valueText(contentOf(scalar)));
  return scalar.derivation || scalar.parts || scalar.secret ? { ...source, holder: scalar } : source;
}

/** The YAML documents that a string holds, such as an inline patch. */
export function readEmbedded(scalar: Scalar, dialect: Dialect, caches?: Caches): Document[] {
  return splitDocuments(embeddedSource(scalar), (source) => readYaml(source, dialect, caches));
}
