import { LIMITS } from '../../limits.ts';
import { concatAll, partsOf, unknown, type Value } from '../../model/value.ts';
import { BuildError } from './instructions.ts';
import { replaced, trimmed } from './patterns.ts';

/** A variable's value, or undefined where it is certainly unset. One that may be unset is wholly unknown. */
export type Lookup = (name: string) => Value | undefined;

const NAME = /\p{Nd}+|[@*#?$!-]|[\p{L}\p{Nd}_]+/uy;

/** An unknown part counts as much as a short text, which bounds the number of parts too. */
export const sizeOf = (value: Value): number =>
  partsOf(value).reduce((sum, part) => sum + (typeof part === 'string' ? part.length : 64), 0);

/** Removes quotes and escapes from one word and fills in its variables, as BuildKit does. */
class Substitution {
  readonly #text: string;
  readonly #escaper: string;
  readonly #lookup: Lookup;
  #at = 0;
  #depth = 0;
  #size = 0;

  constructor(text: string, escaper: string, lookup: Lookup) {
    this.#text = text;
    this.#escaper = escaper;
    this.#lookup = lookup;
  }

  #next(): string {
    return this.#text.charAt(this.#at++);
  }

  #take(character: string): boolean {
    const isThere = this.#text.charAt(this.#at) === character;
    if (isThere) this.#at += 1;
    return isThere;
  }

  /** Reads through `stop`, or to the end where that is empty. Patterns keep their escapes. */
  until(stop: string, keepEscapes = false): Value {
    const values: Value[] = [];
    for (let character = this.#next(); character !== stop; character = this.#next()) {
      if (character === '') throw new BuildError(`A \${ has no closing ${stop}.`);
      if (character === '$') values.push(this.#variable());
      else if (character === "'") values.push(this.#singleQuoted());
      else if (character === '"') values.push(this.#doubleQuoted(keepEscapes));
      else if (character === this.#escaper) values.push((keepEscapes ? character : '') + this.#next());
      else values.push(character);
    }
    return concatAll(values);
  }

  #singleQuoted(): string {
    const start = this.#at;
    this.#at = this.#text.indexOf("'", start) + 1;
    if (this.#at === 0) throw new BuildError('A single quote is never closed.');
    return this.#text.slice(start, this.#at - 1);
  }

  #doubleQuoted(keepEscapes: boolean): Value {
    const values: Value[] = [];
    for (let character = this.#next(); character !== '"'; character = this.#next()) {
      if (character === '') throw new BuildError('A double quote is never closed.');
      if (character === this.#escaper) {
        const escaped = ['"', '$', character].find((each) => this.#take(each));
        values.push((keepEscapes ? character : '') + (escaped ?? character));
      } else values.push(character === '$' ? this.#variable() : character);
    }
    return concatAll(values);
  }

  #name(): string {
    NAME.lastIndex = this.#at;
    const name = NAME.exec(this.#text)?.[0] ?? '';
    this.#at += name.length;
    return name;
  }

  #variable(): Value {
    this.#depth += 1;
    if (this.#depth > LIMITS.nesting) {
      throw new BuildError(`A substitution nests deeper than the limit of ${LIMITS.nesting} levels.`, true);
    }
    const isBraced = this.#take('{');
    const name = this.#name();
    const value = isBraced ? this.#modified(name) : name ? (this.#lookup(name) ?? '') : '$';
    this.#depth -= 1;
    this.#size += sizeOf(value);
    if (this.#size > LIMITS.expandedValue) {
      throw new BuildError(`A value grows past the limit of ${LIMITS.expandedValue / 2 ** 20} MiB.`, true);
    }
    return value;
  }

  #modified(name: string): Value {
    const emptyIsUnset = this.#take(':');
    const operator = this.#next();
    if (!name || !(emptyIsUnset ? /[-+?]/ : /[-+?#%/}]/).test(operator)) {
      throw new BuildError('A ${ is not followed by a name and then } or a modifier that Docker knows.');
    }
    const value = this.#lookup(name);
    if (operator === '}') return value ?? '';
    if (operator === '#' || operator === '%' || operator === '/') return this.#edited(name, value ?? '', operator);

    const word = this.until('}');
    const isOpen = typeof value === 'object' && value.every((part) => typeof part !== 'string');
    const isSet = value !== undefined && !(emptyIsUnset && value === '');
    if (operator === '?') {
      if (!isSet) throw new BuildError(`${name} is required here and has no value.`);
      return value;
    }
    if (operator === '+') return isOpen ? unknown(`text that depends on ${name}`) : isSet ? word : '';
    if (isOpen && word !== '') return unknown(`${name} of the build, or its default`);
    return isSet ? value : word;
  }

  #edited(name: string, value: Value, operator: '#' | '%' | '/'): Value {
    const all = operator === '/' && this.#take('/');
    const pattern = this.until(operator === '/' ? '/' : '}', true);
    const text = operator === '/' ? this.until('}', true) : '';
    const isKnown = typeof value === 'string' && typeof pattern === 'string' && typeof text === 'string';
    if (!isKnown) return unknown(`${name} after an edit`);
    const result = operator === '/' ? replaced(value, pattern, text, all) : trimmed(value, operator, pattern);
    return result ?? unknown(`${name} after an edit`);
  }
}

export const substitute = (word: string, escaper: string, lookup: Lookup): Value =>
  new Substitution(word, escaper, lookup).until('');
