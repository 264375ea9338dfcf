import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument } from 'yaml';
import { listed } from '../../engine/model/prose.ts';
import { suggestion } from '../arguments.ts';
import { UsageError } from '../usage.ts';

interface ConfigFile {
  readonly name: string;
  readonly document: Document;
  readonly lines: LineCounter;
}

/** One value of a config file. Each way to read it fails with the file and the line. */
export class Entry {
  readonly line: number;
  /** `builds.shop.values`. */
  readonly path: string;
  readonly #source: ConfigFile;
  readonly #node: Node | undefined;

  private constructor(source: ConfigFile, path: string, node: unknown, head: unknown) {
    this.#source = source;
    this.path = path;
    this.line = source.lines.linePos((isNode(head) && head.range?.[0]) || 0).line || 1;
    this.#node = isAlias(node) ? node.resolve(source.document) : isNode(node) ? node : undefined;
  }

  /** Every scalar stays text, so that release 1.30 is not the number 1.3. */
  static parse(name: string, text: string): Entry {
    const lines = new LineCounter();
    const document = parseDocument(text, { schema: 'failsafe', lineCounter: lines, prettyErrors: false });
    const [error] = document.errors;
    if (error) {
      const cause = error.code === 'MULTIPLE_DOCS' ? 'A config file has one document' : error.message;
      throw new UsageError(`${name}:${lines.linePos(error.pos[0]).line}: ${cause}.`);
    }
    return new Entry({ name, document, lines }, '', document.contents, document.contents);
  }

  fail(message: string): never {
    throw new UsageError(`${this.#source.name}:${this.line}: ${message}`);
  }

  #mustBe(what: string): never {
    return this.fail(`${this.path || 'The config'} must be ${what}.`);
  }

  get #isEmpty(): boolean {
    return !this.#node || (isScalar(this.#node) && this.#node.type === 'PLAIN' && this.#node.value === '');
  }

  text(): string {
    if (this.#isEmpty) this.fail(`${this.path} has no value.`);
    return isScalar(this.#node) ? String(this.#node.value) : this.#mustBe('one value, not a list or a map');
  }

  oneOf<Word extends string>(words: readonly Word[]): Word {
    const text = this.text();
    return words.find((word) => word === text) ?? this.#mustBe(`one of ${words.join(', ')}, not "${text}"`);
  }

  flag(): boolean {
    return this.oneOf(['true', 'false']) === 'true';
  }

  /** One value stands for a list of one. */
  items(): Entry[] {
    if (isMap(this.#node)) this.#mustBe('a list');
    if (!isSeq(this.#node)) return this.#isEmpty ? [] : [this];
    return this.#node.items.map((item, index) => new Entry(this.#source, `${this.path}[${index}]`, item, item));
  }

  /** With `known`, any other key is an error. */
  fields(known?: readonly string[]): Map<string, Entry> {
    if (this.#isEmpty) return new Map();
    if (!isMap(this.#node)) this.#mustBe('a map');
    return new Map(
      this.#node.items.map(({ key, value }) => {
        const name = String(isScalar(key) ? key.value : key);
        const entry = new Entry(this.#source, this.path ? `${this.path}.${name}` : name, value, key);
        if (known && !known.includes(name)) {
          const hint = suggestion(name, known) || ` The keys here are ${listed(known, known.length)}.`;
          entry.fail(`There is no key ${entry.path}.${hint}`);
        }
        return [name, entry];
      }),
    );
  }
}
