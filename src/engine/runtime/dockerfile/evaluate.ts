import { LIMITS } from '../../limits.ts';
import type { Origin } from '../../model/origin.ts';
import { listed } from '../../model/prose.ts';
import { looksSecret } from '../../model/secrecy.ts';
import { unknown, type Value, valueText } from '../../model/value.ts';
import { normalized } from '../../read/documents.ts';
import type { ImageFault, ImageVariable } from '../variable.ts';
import { BuildError, escapeCharacterOf, type Instruction, readInstructions, splitWords } from './instructions.ts';
import { sizeOf, substitute } from './substitute.ts';

/** A value in scope during the build. */
interface Binding {
  readonly value: Value;
  /** The ARGs whose defaults it is built from. `--build-arg` would change those. */
  readonly defaults: readonly string[];
  readonly secret: boolean;
}

interface Stage {
  /** The image at the bottom of the stage, unless its variables are known. */
  readonly unknownBase?: string;
  readonly scope: Map<string, Binding>;
  readonly env: ImageVariable[];
}

export interface Built {
  /** Those of the last stage, which is the one that `docker build` makes unless it is given a target. */
  readonly env: readonly ImageVariable[];
  readonly fault?: ImageFault;
}

/** The variables of an image whose config is among the files. */
export type BaseEnv = (image: string) => readonly ImageVariable[] | undefined;

const MOST_CHARACTERS = 1024 * 1024;
const MOST_DEFAULTS = 8;
const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const PLATFORM_ARG = /^(?:BUILD|TARGET)(?:PLATFORM|OS|OSVERSION|ARCH|VARIANT)$/;

const plain = (value: Value, secret = false): Binding => ({ value, defaults: [], secret });

class Build {
  readonly #escaper: string;
  readonly #baseEnv: BaseEnv;
  /** The ARGs above the first FROM. */
  readonly #top: Stage = { scope: new Map(), env: [] };
  readonly #stages = new Map<string, Stage>();
  #size = 0;
  stage = this.#top;

  constructor(escaper: string, baseEnv: BaseEnv) {
    this.#escaper = escaper;
    this.#baseEnv = baseEnv;
  }

  get hasStage(): boolean {
    return this.stage !== this.#top;
  }

  run(instruction: Instruction): void {
    const { keyword, rest } = instruction;
    if (keyword === 'FROM') this.#from(rest);
    else if (keyword === 'ARG') this.#arg(rest);
    else if (!this.hasStage) throw new BuildError('Only ARG may come before the first FROM.');
    else if (keyword === 'ENV') this.#env(instruction);
  }

  #spend(size: number): void {
    this.#size += size;
    if (this.#size <= LIMITS.expandedContainer) return;
    throw new BuildError(`Its values grow past the limit of ${LIMITS.expandedContainer / 2 ** 20} MiB.`, true);
  }

  #expand(word: string, { scope, unknownBase }: Stage): Binding {
    const defaults = new Set<string>();
    let secret = false;
    const value = substitute(word, this.#escaper, (name) => {
      const found = scope.get(name);
      for (const each of found?.defaults ?? []) defaults.add(each);
      secret ||= found !== undefined && (found.secret || looksSecret(name));
      if (found) this.#spend(sizeOf(found.value));
      if (found) return found.value;
      if (scope === this.#top.scope && PLATFORM_ARG.test(name)) return unknown(`build argument ${name}`);
      return unknownBase === undefined ? undefined : unknown(`${name} of ${unknownBase}`);
    });
    return { value, defaults: [...defaults].slice(0, MOST_DEFAULTS), secret };
  }

  #from(rest: string): void {
    const [image, as, name] = rest.split(/\s+/).filter((word) => !word.startsWith('--'));
    if (!image || (as !== undefined && (as.toUpperCase() !== 'AS' || !name))) {
      throw new BuildError('FROM takes an image, and then AS and a name or nothing.');
    }
    const { value, secret } = this.#expand(image, this.#top);
    const base = valueText(value);
    const parent = this.#stages.get(base.toLowerCase());
    const env = parent?.env ?? (base === 'scratch' ? [] : this.#baseEnv(base));
    const scope = new Map(parent?.scope ?? env?.map((each) => [each.name, plain(each.value)]));
    const title = typeof value === 'string' && !secret ? `base image ${base}` : 'the base image';
    this.#spend(64 * (scope.size + (env?.length ?? 0)));
    // The runtime's default PATH does not hold for a base that may have its own.
    const basePath = { name: 'PATH', value: unknown(`PATH of ${title}`), source: title };
    if (env && !parent && !scope.has('PATH')) scope.set('PATH', plain(DEFAULT_PATH));
    this.stage = { unknownBase: env ? parent?.unknownBase : title, scope, env: [...(env ?? [basePath])] };
    if (name) this.#stages.set(name.toLowerCase(), this.stage);
  }

  #arg(rest: string): void {
    const { scope } = this.stage;
    for (const { text } of splitWords(rest, this.#escaper)) {
      const equals = text.indexOf('=');
      if (equals === 0) throw new BuildError('An ARG has no name.');
      if (equals > 0) {
        const name = text.slice(0, equals);
        const binding = this.#expand(text.slice(equals + 1), this.stage);
        scope.set(name, { ...binding, defaults: [name, ...binding.defaults] });
      } else scope.set(text, this.#top.scope.get(text) ?? scope.get(text) ?? plain(unknown(`build argument ${text}`)));
    }
  }

  #pairs({ rest, originOf }: Instruction): { name: string; word: string; origin: Origin }[] {
    const words = splitWords(rest, this.#escaper);
    if (!words[0]?.text.includes('=')) {
      const [head, name] = /^(\S+)\s+/.exec(rest) ?? [];
      if (!head || !name) throw new BuildError('ENV needs a name and a value.');
      return [{ name, word: rest.slice(head.length), origin: originOf(0, rest.length) }];
    }
    return words.map(({ text, start }) => {
      const equals = text.indexOf('=');
      if (equals < 1) throw new BuildError('Each word of this ENV has to be name=value; quote a value with spaces.');
      return {
        name: text.slice(0, equals),
        word: text.slice(equals + 1),
        origin: originOf(start, start + text.length),
      };
    });
  }

  #env(instruction: Instruction): void {
    const { stage } = this;
    // Every pair of one instruction sees the values from before it.
    const pairs = this.#pairs(instruction).map(({ name, word, origin }) => ({
      name: valueText(this.#expand(name, stage).value),
      binding: this.#expand(word, stage),
      origin,
    }));
    for (const { name, binding, origin } of pairs) {
      const { value, defaults, secret } = binding;
      const source = `Dockerfile ENV${defaults.length > 0 ? ` with the default of ARG ${listed(defaults)}` : ''}`;
      stage.scope.set(name, binding);
      stage.env.push({ name, value, origin, source, ...(secret && { secret }) });
    }
  }
}

/** The ENV of the image that a Dockerfile builds, with no `--build-arg` known. */
export function evaluateDockerfile(file: string, text: string, baseEnv: BaseEnv): Built {
  let at: Origin = { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
  try {
    if (text.length > MOST_CHARACTERS) throw new BuildError('It is past the limit of 1 MiB for a Dockerfile.', true);
    const source = { file, text: normalized(text), firstLine: 1 };
    const escaper = escapeCharacterOf(source.text);
    const build = new Build(escaper, baseEnv);
    for (const instruction of readInstructions(source, escaper)) {
      at = instruction.originOf(0, instruction.rest.length);
      build.run(instruction);
    }
    if (!build.hasStage) throw new BuildError('It has no FROM.');
    return { env: build.stage.env };
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    return { env: [], fault: { at, text: error.message, isLimit: error.isLimit } };
  }
}
