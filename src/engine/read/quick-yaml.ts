import type { CST } from 'yaml';
import { LIMITS } from '../limits.ts';
import type { Node, Scalar } from '../model/node.ts';
import type { SourceText } from '../model/origin.ts';
import type { Dialect } from './dialect.ts';
import { scalarText } from './scalar-text.ts';

/** Thrown at the first thing that is not everyday YAML. It is no Error, as nobody needs its stack. */
const UNUSUAL = Symbol('unusual');

function giveUp(): never {
  throw UNUSUAL;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: parsers disagree about these
const ODD_CHARACTER = /[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;
const PLAIN_START = /[^-?:,[\]{}#&*!|>'"%@` \t\n]|-[^ \t\n,[\]{}]/y;
const PLAIN_KEY = /[^-?:,[\]{}#&*!|>'"%@` \t\n][^ \t\n]{0,500}?(?=:(?:[ \n]|$))/y;
const QUOTED_KEY = /(?:"[^"\\\n\t]{0,500}"|'[^'\n\t]{0,500}')(?=:(?:[ \n]|$))/y;
const PLAIN_IN_FLOW = /(?:[^,[\]{}\n\t#?:]|:(?=[^ ,[\]{}\n\t#?:])){1,500}/y;
const BLOCK_HEADER = /[|>]-?(?=\n)/y;
const REST_OF_LINE = /(?: +(?:#[^\n]*)?)?(?:\n|$)/y;
const [TAB, NEWLINE, SPACE, HASH, DASH, COLON] = [9, 10, 32, 35, 45, 58];
/** Past the end of the text. */
const END = -1;

/** One string for each, which spares the memory of a copy in every map and lets a lookup compare by identity. */
const COMMON_KEYS = new Map(
  'apiVersion kind metadata name namespace labels annotations uid app spec selector matchLabels template data ports port containers image command args env envFrom value valueFrom key configMapRef secretRef configMapKeyRef secretKeyRef fieldRef fieldPath resources enabled'
    .split(' ')
    .map((key) => [key, key]),
);

/**
 * Reads the YAML that people and kubectl usually write, many times faster than a full parser can. It judges nothing:
 * anchors, tags, duplicate keys, brackets over several lines and every fault are left to the full parser.
 */
class QuickReader {
  readonly #source: SourceText;
  readonly #text: string;
  readonly #dialect: Dialect;
  #at = 0;
  /** The column of `#at` where a line's content or a list item's begins; -1 at the end of the text. */
  #column = 0;

  constructor(source: SourceText, dialect: Dialect) {
    this.#source = source;
    this.#text = source.text;
    this.#dialect = dialect;
  }

  document(): Node {
    this.#toContent(0);
    const root = this.#column < 0 ? giveUp() : (this.#collection(0) ?? this.#brackets(0));
    return this.#column < 0 ? root : giveUp();
  }

  /** Where a match at `from` ends, or -1. */
  #match(pattern: RegExp, from = this.#at): number {
    pattern.lastIndex = from;
    return pattern.test(this.#text) ? pattern.lastIndex : -1;
  }

  #code(at: number): number {
    return at < this.#text.length ? this.#text.charCodeAt(at) : END;
  }

  #isBlank(at: number): boolean {
    const code = this.#code(at);
    return code === SPACE || code === NEWLINE || code === END;
  }

  #pastSpaces(from: number): number {
    const text = this.#text;
    let at = from;
    while (at < text.length && text.charCodeAt(at) === SPACE) at += 1;
    return at;
  }

  #lineEnd(from: number): number {
    const end = this.#text.indexOf('\n', from);
    return end < 0 ? this.#text.length : end;
  }

  /** Skips empty lines and comments. */
  #toContent(lineStart: number): void {
    for (let start = lineStart; ; start = this.#lineEnd(this.#at) + 1) {
      this.#at = this.#pastSpaces(start);
      const first = this.#code(this.#at);
      this.#column = first === END ? -1 : this.#at - start;
      if (first !== NEWLINE && first !== HASH) return;
    }
  }

  #finishLine(from: number): void {
    const next = this.#code(from) === NEWLINE ? from + 1 : this.#match(REST_OF_LINE, from);
    this.#toContent(next < 0 ? giveUp() : next);
  }

  #scalar(start: number, end: number, text: string, style: Scalar['style'], keyStart?: number): Scalar {
    const value = style === 'plain' ? this.#dialect.plain(text) : text;
    return { type: 'scalar', source: this.#source, start, end, keyStart, value, text, style };
  }

  #isAtItem(): boolean {
    return this.#code(this.#at) === DASH && this.#isBlank(this.#at + 1);
  }

  #keyEnd(): number {
    const first = this.#text[this.#at];
    return this.#match(first === '"' || first === "'" ? QUOTED_KEY : PLAIN_KEY);
  }

  #nameOf(key: Scalar): string {
    return (key.text === '<<' ? undefined : this.#dialect.key(key)) ?? giveUp();
  }

  #set(entries: Map<string, Node>, name: string, child: Node): void {
    const { size } = entries;
    if (entries.set(name, child).size === size) giveUp();
  }

  /** The block list or map that begins here, if one does. */
  #collection(depth: number, keyStart?: number): Node | undefined {
    if (depth >= LIMITS.nesting) giveUp();
    const source = this.#source;
    const start = this.#at;
    const indent = this.#column;
    let end = start;
    if (this.#isAtItem()) {
      const items: Node[] = [];
      while (this.#column === indent && this.#isAtItem()) {
        const item = this.#value(this.#at + 1, indent, depth + 1);
        items.push(item);
        end = item.end;
      }
      return { type: 'list', source, start, end, keyStart, items };
    }
    let keyEnd = this.#keyEnd();
    if (keyEnd < 0) return undefined;
    const entries = new Map<string, Node>();
    for (; keyEnd >= 0; keyEnd = this.#column === indent ? this.#keyEnd() : -1) {
      const at = this.#at;
      const written = this.#text.slice(at, keyEnd);
      const name =
        COMMON_KEYS.get(written) ??
        this.#nameOf(this.#quoted(at, Number.POSITIVE_INFINITY) ?? this.#scalar(at, keyEnd, written, 'plain'));
      const child = this.#value(keyEnd + 1, indent, depth + 1, at);
      this.#set(entries, name, child);
      end = child.end;
    }
    return this.#column >= indent ? giveUp() : { type: 'map', source, start, end, keyStart, entries };
  }

  /** What follows a key's colon or, without `keyStart`, an item's dash. */
  #value(from: number, indent: number, depth: number, keyStart?: number): Node {
    const start = this.#pastSpaces(from);
    const first = this.#code(start);
    if (first === END || first === NEWLINE || first === HASH) {
      this.#finishLine(from);
      const isBelow = this.#column > indent || (this.#column === indent && keyStart !== undefined && this.#isAtItem());
      return isBelow
        ? (this.#collection(depth, keyStart) ?? this.#inLine(indent, depth, keyStart))
        : this.#scalar(from, from, '', 'plain', keyStart);
    }
    this.#column += start - this.#at;
    this.#at = start;
    const collection = keyStart === undefined ? this.#collection(depth) : undefined;
    if (collection) return collection;
    const sign = this.#text[start];
    return sign === '|' || sign === '>' ? this.#block(indent, keyStart) : this.#inLine(indent, depth, keyStart);
  }

  /** The brackets that begin here and end their line. */
  #brackets(depth: number, keyStart?: number): Node {
    const sign = this.#text[this.#at];
    const node = sign === '[' || sign === '{' ? this.#flow(this.#at, depth, keyStart) : giveUp();
    this.#finishLine(node.end);
    return node;
  }

  /** The brackets, or the quoted or plain text, that begin here. */
  #inLine(indent: number, depth: number, keyStart?: number): Node {
    const start = this.#at;
    if (this.#text[start] === '[' || this.#text[start] === '{') return this.#brackets(depth, keyStart);
    const node = this.#quoted(start, indent, keyStart) ?? this.#plain(start, indent, keyStart);
    this.#finishLine(node.end);
    return node;
  }

  /** Escapes and the folding of lines are the library's work. */
  #resolved(token: CST.FlowScalar | CST.BlockScalar): string {
    return scalarText(token, giveUp);
  }

  /** Where a plain text ends on this line. `#at` is left at the comment or the line break that follows. */
  #plainEnd(from: number): number {
    const text = this.#text;
    let end = from;
    let at = from;
    for (; at < text.length; at += 1) {
      const code = text.charCodeAt(at);
      if (code === NEWLINE || (code === HASH && end < at)) break;
      if (code === TAB || (code === COLON && this.#isBlank(at + 1))) giveUp();
      if (code !== SPACE) end = at + 1;
    }
    this.#at = at;
    return end;
  }

  #plain(start: number, indent: number, keyStart?: number): Scalar {
    if (this.#match(PLAIN_START, start) < 0) giveUp();
    let end = start;
    let lines = 0;
    for (let from = start; from >= 0; lines += 1) {
      end = this.#plainEnd(from);
      from = this.#code(this.#at) === NEWLINE ? this.#continuation(this.#at + 1, indent) : -1;
    }
    const written = this.#text.slice(start, end);
    const value = lines > 1 ? this.#resolved({ type: 'scalar', offset: start, indent, source: written }) : written;
    return this.#scalar(start, end, value, 'plain', keyStart);
  }

  /** Where the next line that is not empty carries a scalar on, or -1. */
  #continuation(lineStart: number, indent: number): number {
    for (let start = lineStart; ; ) {
      const at = this.#pastSpaces(start);
      const code = this.#code(at);
      if (code !== NEWLINE) return at - start > indent && code !== END && code !== HASH ? at : -1;
      start = at + 1;
    }
  }

  #quoted(start: number, indent: number, keyStart?: number): Scalar | undefined {
    const text = this.#text;
    const quote = text[start];
    if (quote !== '"' && quote !== "'") return undefined;
    let isSimple = true;
    let at = start + 1;
    for (; text[at] !== quote || (quote === "'" && text[at + 1] === "'"); at += 1) {
      const character = text[at] ?? giveUp();
      const isEscape = character === quote || (character === '\\' && quote === '"');
      if (character === '\n') at = this.#continuation(at + 1, indent) - 1;
      if (character === '\t' || at < 0) giveUp();
      if (isEscape && /^\\(?:[/\t]|u[dD])/.test(text.slice(at, at + 3))) giveUp();
      if (isEscape && text[at + 1] !== '\n') at += 1;
      if (isEscape || character === '\n') isSimple = false;
    }
    const style = quote === '"' ? 'double' : 'single';
    const value = isSimple
      ? text.slice(start + 1, at)
      : this.#resolved({ type: `${style}-quoted-scalar`, offset: start, indent, source: text.slice(start, at + 1) });
    return this.#scalar(start, at + 1, value, style, keyStart);
  }

  #block(indent: number, keyStart?: number): Scalar {
    const [text, start, headerEnd] = [this.#text, this.#at, this.#match(BLOCK_HEADER)];
    const firstContent = this.#pastSpaces(headerEnd + 1);
    const depth = firstContent - headerEnd - 1;
    if (headerEnd < 0 || depth <= indent || /^[\t\n]?$/.test(text[firstContent] ?? '')) giveUp();
    let end = headerEnd + 1;
    for (let line = end; line < text.length; line = this.#lineEnd(line) + 1) {
      const content = this.#pastSpaces(line);
      const isEmpty = content === this.#lineEnd(content);
      if (isEmpty ? content - line > depth : /^\t+ *$/.test(text.slice(content, this.#lineEnd(content)))) giveUp();
      if (!isEmpty && content - line < depth) break;
      if (!isEmpty) end = Math.min(this.#lineEnd(content) + 1, text.length);
    }
    const props: CST.Token[] = [
      { type: 'block-scalar-header', offset: start, indent, source: text.slice(start, headerEnd) },
      { type: 'newline', offset: headerEnd, indent, source: '\n' },
    ];
    const value = this.#resolved({
      type: 'block-scalar',
      offset: start,
      indent,
      props,
      source: text.slice(headerEnd + 1, end),
    });
    this.#toContent(end);
    return this.#scalar(start, end, value, 'block', keyStart);
  }

  #inFlow(start: number, depth: number, keyStart?: number): Node {
    if (this.#text[start] === '[' || this.#text[start] === '{') return this.#flow(start, depth, keyStart);
    const quoted = this.#quoted(start, Number.POSITIVE_INFINITY, keyStart);
    if (quoted) return quoted;
    let end = this.#match(PLAIN_START, start) < 0 ? giveUp() : this.#match(PLAIN_IN_FLOW, start);
    while (this.#text.charCodeAt(end - 1) === SPACE) end -= 1;
    return this.#scalar(start, end, this.#text.slice(start, end), 'plain', keyStart);
  }

  /** The brackets that open here. They must close on this line. */
  #flow(start: number, depth: number, keyStart?: number): Node {
    const source = this.#source;
    const text = this.#text;
    const closer = text[start] === '[' ? ']' : '}';
    if (depth >= LIMITS.nesting) giveUp();
    const items: Node[] = [];
    const entries = new Map<string, Node>();
    let at = this.#pastSpaces(start + 1);
    while (text[at] !== closer) {
      let last = this.#inFlow(at, depth + 1);
      if (closer === ']') items.push(last);
      else {
        const key = last.type === 'scalar' && text.startsWith(': ', last.end) ? last : giveUp();
        last = this.#inFlow(this.#pastSpaces(key.end + 1), depth + 1, at);
        this.#set(entries, COMMON_KEYS.get(key.text) ?? this.#nameOf(key), last);
      }
      at = this.#pastSpaces(last.end);
      if (text[at] !== closer) at = text[at] === ',' ? this.#pastSpaces(at + 1) : giveUp();
    }
    const end = at + 1;
    return closer === ']'
      ? { type: 'list', source, start, end, keyStart, items }
      : { type: 'map', source, start, end, keyStart, entries };
  }
}

/** The nodes that the full parser would give, or nothing where it takes the full parser to tell. */
export function readQuickly(source: SourceText, dialect: Dialect): Node | undefined {
  if (ODD_CHARACTER.test(source.text)) return undefined;
  try {
    return new QuickReader(source, dialect).document();
  } catch (thrown) {
    if (thrown === UNUSUAL) return undefined;
    throw thrown;
  }
}
