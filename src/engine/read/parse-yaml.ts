import {
  type Alias,
  isAlias,
  isCollection,
  isMap,
  isPair,
  isScalar,
  type ParsedNode,
  type YAMLMap,
  type Scalar as YamlScalar,
} from 'yaml';
import { LIMITS } from '../limits.ts';
import { decodeBase64 } from '../model/base64.ts';
import type { MapNode, Node, Scalar, ScalarValue } from '../model/node.ts';
import type { SourceText } from '../model/origin.ts';
import { type Dialect, kubectlDialect } from './dialect.ts';
import { type Document, type Problem, type ProblemKind, type Repeat, setLast, Unreadable } from './document.ts';
import { kubectlRefusal } from './kubectl-refusals.ts';
import { parseSyntax } from './yaml-syntax.ts';

const STYLES: Readonly<Record<string, Scalar['style']>> = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
};
const TAG_PREFIX = 'tag:yaml.org,2002:';
const TAGGED_TYPES = new Map([
  ['int', 'number'],
  ['float', 'number'],
  ['bool', 'boolean'],
  ['null', 'object'],
]);

interface Anchor {
  readonly node: Node;
  /** How many values an alias to it stands for, and how deep they go. */
  readonly size: number;
  readonly height: number;
}

/** Turns the syntax tree of one document into nodes, by the rules of a dialect. */
class Composer {
  problem: Problem | undefined;
  readonly repeats: Repeat[] = [];
  readonly #source: SourceText;
  readonly #dialect: Dialect;
  readonly #anchors = new Map<string, Anchor>();
  #size = 0;
  #aliased = 0;
  #deepest = 0;

  constructor(source: SourceText, dialect: Dialect) {
    this.#source = source;
    this.#dialect = dialect;
  }

  compose(parsed: ParsedNode, depth: number, keyStart?: number): Node {
    if (isAlias(parsed)) return this.#alias(parsed, depth, keyStart);
    const sizeBefore = this.#size++;
    const deepestBefore = this.#deepest;
    this.#deepest = 0;
    this.#reach(parsed, depth);
    const [start] = parsed.range;
    const source = this.#source;
    let node: Node;
    if (isScalar(parsed)) node = this.#scalar(parsed, keyStart);
    else if (isMap(parsed)) {
      node = { type: 'map', source, start, end: this.#endOf(parsed), keyStart, entries: this.#entries(parsed, depth) };
    } else {
      const items = parsed.items.map((item) => this.compose(item, depth + 1));
      node = { type: 'list', source, start, end: this.#endOf(parsed), keyStart, items };
    }
    if (parsed.anchor) {
      this.#anchors.set(parsed.anchor, { node, size: this.#size - sizeBefore, height: this.#deepest - depth });
    }
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return node;
  }

  /** A block ends with its last value, and an empty value stands straight after its colon or dash. */
  #endOf(parsed: ParsedNode): number {
    let last = parsed;
    while (isCollection(last) && !last.flow && last.items.length > 0) {
      const item = last.items.at(-1);
      last = (isPair(item) ? (item.value ?? item.key) : item) as ParsedNode;
    }
    let [, end] = last.range;
    while (last.range[0] === last.range[1] && this.#source.text[end - 1] === ' ') end -= 1;
    return end;
  }

  #describe(kind: ProblemKind, { range: [start, end] }: ParsedNode, text: string): Problem {
    return { kind, text, source: this.#source, start, end };
  }

  #report(kind: ProblemKind, parsed: ParsedNode, text: string): void {
    this.problem ??= this.#describe(kind, parsed, text);
  }

  #reach(parsed: ParsedNode, depth: number): void {
    this.#deepest = Math.max(this.#deepest, depth);
    if (depth <= LIMITS.nesting) return;
    throw new Unreadable(
      this.#describe('limit', parsed, `It nests deeper than the limit of ${LIMITS.nesting} levels.`),
    );
  }

  #null(start: number, keyStart?: number): Scalar {
    return { type: 'scalar', source: this.#source, start, end: start, keyStart, value: null, text: '', style: 'plain' };
  }

  #alias(parsed: Alias.Parsed, depth: number, keyStart?: number): Node {
    const anchor = this.#anchors.get(parsed.source);
    if (!anchor) {
      this.#report('alias', parsed, 'This alias has no anchor above it in the same document.');
      return this.#null(parsed.range[0], keyStart);
    }
    this.#size += anchor.size;
    this.#aliased += anchor.size;
    this.#reach(parsed, depth + anchor.height);
    if (this.#aliased <= LIMITS.aliasExpansion) return anchor.node;
    const most = LIMITS.aliasExpansion.toLocaleString('en-US');
    throw new Unreadable(this.#describe('limit', parsed, `Its aliases expand past the limit of ${most} values.`));
  }

  #scalar(parsed: YamlScalar.Parsed, keyStart?: number): Scalar {
    const end = this.#endOf(parsed);
    const start = Math.min(parsed.range[0], end);
    const text = parsed.source;
    const style = STYLES[parsed.type ?? 'PLAIN'] ?? 'block';
    let value: ScalarValue = text;
    if (parsed.tag) value = this.#tagged(parsed, parsed.tag.replace(TAG_PREFIX, ''));
    else if (style === 'plain') value = this.#dialect.plain(text);
    return { type: 'scalar', source: this.#source, start, end, keyStart, value, text, style };
  }

  #tagged(parsed: YamlScalar.Parsed, tag: string): ScalarValue {
    if (tag === 'binary') {
      const decoded = decodeBase64(parsed.source);
      if (decoded.badByte !== undefined) this.#report('tag', parsed, 'This !!binary value is not base64.');
      return decoded.text;
    }
    const type = TAGGED_TYPES.get(tag);
    if (!type) return parsed.source;
    const value = this.#dialect.plain(parsed.source);
    if (typeof value !== type) this.#report('tag', parsed, `This value cannot be read as !!${tag}.`);
    return value;
  }

  #entries(parsed: YAMLMap.Parsed, depth: number): Map<string, Node> {
    const entries = new Map<string, Node>();
    let merged: Set<string> | undefined;
    for (const pair of parsed.items) {
      const keyNode = this.compose(pair.key, depth + 1);
      const [keyStart, keyEnd] = pair.key.range;
      const child = pair.value ? this.compose(pair.value, depth + 1, keyStart) : this.#null(keyEnd, keyStart);
      if (keyNode.type === 'scalar' && keyNode.style === 'plain' && keyNode.text === '<<') {
        merged ??= new Set();
        this.#merge(entries, merged, child, pair.key);
        continue;
      }
      const key = keyNode.type === 'scalar' ? this.#dialect.key(keyNode) : undefined;
      if (key === undefined) {
        this.#report('map-key', pair.key, `A map key must be text, and this one is ${describeKey(keyNode)}.`);
      } else if (merged?.delete(key) || !entries.has(key)) {
        entries.set(key, child);
      } else {
        if (this.#dialect.duplicateKeys === 'error') {
          this.#report('duplicate-key', pair.key, `The key ${key} is written twice in one map.`);
        }
        setLast(entries, key, child, this.repeats);
      }
    }
    return entries;
  }

  #merge(entries: Map<string, Node>, merged: Set<string>, value: Node, key: ParsedNode): void {
    const maps = value.type === 'list' ? value.items : [value];
    if (!maps.every((map): map is MapNode => map.type === 'map')) {
      this.#report('syntax', key, '<< needs a map, or a list of maps.');
      return;
    }
    const taken = new Set<string>();
    for (const map of maps) {
      for (const [name, child] of map.entries) {
        if (taken.has(name) || (entries.has(name) && !this.#dialect.mergeOverwrites)) continue;
        taken.add(name);
        if (merged.has(name)) entries.set(name, child);
        else setLast(entries, name, child, this.repeats, true);
        merged.add(name);
      }
    }
  }
}

function describeKey(node: Node): string {
  if (node.type !== 'scalar') return `a ${node.type}`;
  return node.value === null ? 'null' : `read as a ${typeof node.value}`;
}

/** Reads the text of one YAML document with the full parser. */
export function parseYaml(source: SourceText, dialect: Dialect): Document {
  const { contents, problem, unread } = parseSyntax(source);
  if (!contents) return { source, problem, repeats: [] };
  const composer = new Composer(source, dialect);
  try {
    const root = composer.compose(contents, 0);
    const isEmpty = root.type === 'scalar' && root.value === null;
    return {
      source,
      root: isEmpty ? undefined : root,
      problem:
        problem ?? composer.problem ?? (dialect === kubectlDialect ? kubectlRefusal(source, contents) : undefined),
      unread,
      repeats: composer.repeats,
    };
  } catch (error) {
    if (error instanceof Unreadable) return { source, problem: error.problem, repeats: [] };
    throw error;
  }
}
