import { encodeBase64 } from '../../../model/base64.ts';
import { mapNode, withLost } from '../../../model/build.ts';
import { type MapNode, type Node, type Past, type Scalar, scalarAt, type Writer } from '../../../model/node.ts';
import { headOriginOf, placeText, type Span } from '../../../model/origin.ts';
import { baseName } from '../../../model/paths.ts';
import { unknown, type Value } from '../../../model/value.ts';
import { keepsText } from '../core/dialect.ts';
import { kustomizeReleases } from '../core/releases.ts';
import { fail, type Step } from '../core/run.ts';
import { freshString, plainTag } from '../core/scalars.ts';
import { scalarsAt } from '../load/kustomization.ts';
import { sourceOf } from '../load/load.ts';
import { type EnvEntry, parseEnvFile } from './env-file.ts';
import { emptyBareKeys, isShowable, noteEnvLine, noteLostLines } from './env-notes.ts';

const onePairOfQuotes = kustomizeReleases.change(
  '4.4.1',
  'A literal loses one pair of quotes. Before, it lost every quote at either end.',
);
const loneQuote = kustomizeReleases.change('5.0.2', 'The value of a literal may be a lone quote.');
const anyKey = kustomizeReleases.change(
  '3.9.0',
  'A generator takes any key, and wraps long base64. Before, export A=1 in an env file failed the build.',
);

function unquoted(text: string, { run }: Step): string {
  if (onePairOfQuotes.in(run.settings)) return /^(["']).*\1$/s.test(text) ? text.slice(1, -1) : text;
  let end = text.length;
  while (/["']/.test(text.charAt(end - 1))) end -= 1;
  return text.slice(0, end).replace(/^["']+/, '');
}

/** Gathers the keys of one generator entry. */
export class GeneratorData {
  /** The files that were not provided. */
  readonly lacking: string[] = [];
  readonly #entries = new Map<string, Node>();
  readonly #ignored: Past[] = [];
  readonly #step: Step;
  readonly #folder: string;
  readonly #isSecret: boolean;
  readonly #shell: Writer;

  constructor(step: Step, folder: string, isSecret: boolean) {
    this.#step = step;
    this.#folder = folder;
    this.#isSecret = isSecret;
    this.#shell = {
      id: `buildEnv:${step.writer.id}`,
      layer: 'buildEnv',
      title: 'build environment',
      detail: 'keys without =',
      rank: step.run.nextRank(),
      wins: `Before kustomize ${emptyBareKeys.from}, a key without = takes its value from the shell that runs the build.`,
    };
  }

  read(generator: MapNode): MapNode {
    for (const path of [...scalarsAt(generator, 'envs'), scalarAt(generator, 'env')]) {
      if (path?.text) this.#readEnvFile(path);
    }
    for (const literal of scalarsAt(generator, 'literals')) this.#readLiteral(literal);
    for (const item of scalarsAt(generator, 'files')) this.#readFile(item);
    return withLost(mapNode(this.#entries, generator), this.#ignored);
  }

  #scalar(text: string, from: Span, writer = this.#step.writer, parts?: Value): Scalar {
    let value = this.#isSecret ? encodeBase64(text) : text;
    if (this.#isSecret && value.length >= 70 && anyKey.in(this.#step.run.settings)) {
      value = value.replace(/.{1,70}/g, '$&\n');
    }
    return { ...freshString(value, from), writer, parts };
  }

  #add(key: string, scalar: Scalar): void {
    const { run } = this.#step;
    run.spend(5);
    const earlier = this.#entries.get(key);
    const name = (): string => (isShowable(key, this.#isSecret) ? `The key ${key}` : 'This key');
    if (earlier) {
      fail(
        scalar,
        `${name()} is also given at ${placeText(headOriginOf(earlier))}, and nothing overrides within one generator.`,
        {
          remedy: 'Keep one, or override it in a second entry with behavior: merge.',
        },
      );
    }
    if (!anyKey.in(run.settings) && !/^[-.\w]+$/.test(key)) {
      fail(scalar, `${name()} is not valid, and kustomize checks keys before ${anyKey.from}.`);
    }
    if (keepsText.in(run.settings) && plainTag(key) !== 'string') {
      fail(scalar, 'kustomize reads this key as a number, a date, a boolean or null, and cannot print it.');
    }
    this.#entries.set(key, scalar);
  }

  #readEnvFile(path: Scalar): void {
    const { run } = this.#step;
    const file = run.file(this.#folder, path);
    if (!file) {
      this.lacking.push(path.text);
      return;
    }
    const source = sourceOf(file);
    const { entries, cutAt } = parseEnvFile(file.text);
    noteLostLines(run, source, cutAt);
    for (const entry of entries) {
      const { key, value, start, valueStart, end } = entry;
      noteEnvLine(run, source, entry, this.#isSecret);
      const span = { source, start: value === undefined ? start : valueStart, end, keyStart: start };
      this.#add(key, value === undefined ? this.#bareValue(entry, span) : this.#scalar(value, span));
    }
  }

  #bareValue({ key }: EnvEntry, span: Span): Scalar {
    const { settings, bareKeys } = this.#step.run;
    const { buildEnv } = settings;
    const given = buildEnv && Object.hasOwn(buildEnv, key) ? buildEnv[key] : undefined;
    const isName = given !== undefined || isShowable(key, this.#isSecret);
    if (isName) bareKeys.add(key);
    if (!emptyBareKeys.in(settings)) {
      const isUnknown = !buildEnv && !settings.complete;
      const parts = isUnknown ? unknown(`${isName ? key : 'a variable'} of the build environment`) : undefined;
      return this.#scalar(given ?? '', span, this.#shell, parts);
    }
    if (given !== undefined) {
      const reason = `From kustomize ${emptyBareKeys.from}, a key without = no longer reads the build environment.`;
      this.#ignored.push({ node: this.#scalar(given, span, this.#shell), loss: 'ignored', reason, cause: span, key });
    }
    return this.#scalar('', span);
  }

  #readLiteral(literal: Scalar): void {
    const equals = literal.text.indexOf('=');
    if (equals < 1) fail(literal, 'A literal needs the form KEY=value.');
    const { settings } = this.#step.run;
    if (/^["']$/.test(literal.text.slice(equals + 1)) && onePairOfQuotes.in(settings) && !loneQuote.in(settings)) {
      fail(literal, `A value that is one quote crashes kustomize before ${loneQuote.from}.`);
    }
    const value = unquoted(literal.text.slice(equals + 1), this.#step);
    this.#add(literal.text.slice(0, equals), this.#scalar(value, literal));
  }

  #readFile(item: Scalar): void {
    const [first = '', path = first, ...rest] = item.text.split('=');
    if (!first || !path || rest.length > 0) fail(item, 'An item of files is a path, or key=path.');
    const file = this.#step.run.file(this.#folder, item, path);
    const source = file && sourceOf(file);
    const scalar = source
      ? this.#scalar(file.text, { source, start: 0, end: source.text.length })
      : this.#scalar('', item, undefined, unknown(`content of ${path}`));
    this.#add(item.text.includes('=') ? first : baseName(path), scalar);
  }
}
