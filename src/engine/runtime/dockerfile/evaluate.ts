import { LIMITS } from '../../limits.ts';
import type { Origin } from '../../model/origin.ts';
import { listed } from '../../model/prose.ts';
import { looksSecret } from '../../model/secrecy.ts';
import { unknown, type Value, valueText } from '../../model/value.ts';
import { normalized } from '../../read/documents.ts';
import { type ImageFault, type ImageVariable, isWindowsImage, windowsMark } from '../variable.ts';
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
  /** The part of `scope` that ENV set. In a stage that begins from this one, it hides an ARG of its name again. */
  readonly envScope: Map<string, Binding>;
  /** Its ONBUILD instructions, which run in each stage that begins from it. */
  readonly triggers: Instruction[];
  /** A substitution that fails. It matters only if the last stage is built on this one. */
  fault?: ImageFault;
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
const KEYWORD =
  /^(?:ADD|ARG|CMD|COPY|ENTRYPOINT|ENV|EXPOSE|FROM|HEALTHCHECK|LABEL|MAINTAINER|ONBUILD|RUN|SHELL|STOPSIGNAL|USER|VOLUME|WORKDIR)$/;
const PLATFORM_ARG = /^(?:BUILD|TARGET)(?:PLATFORM|OS|OSVERSION|ARCH|VARIANT)$/;

const plain = (value: Value, secret = false): Binding => ({ value, defaults: [], secret });

class Build {
  readonly #escaper: string;
  readonly #baseEnv: BaseEnv;
  /** The ARGs above the first FROM. */
  readonly #top: Stage = { scope: new Map(), env: [], envScope: new Map(), triggers: [] };
  readonly #stages = new Map<string, Stage>();
  #size = 0;
  /** The instruction that is being run. */
  at: Origin | undefined;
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
    this.at = instruction.originOf(rest ? 0 : -keyword.length, rest.length);
    this.#spend(64);
    if (!KEYWORD.test(keyword)) throw new BuildError('This is no instruction. Does the line above lack its backslash?');
    if (keyword === 'FROM') this.#from(rest);
    else if (keyword === 'ARG') this.#arg(rest);
    else if (!this.hasStage) throw new BuildError('Only ARG may come before the first FROM.');
    else if (keyword === 'ENV') this.#env(instruction);
    else if (keyword === 'ONBUILD') this.#onBuild(instruction);
  }

  #onBuild({ rest, originOf }: Instruction): void {
    const [head, keyword] = /^(ENV|ARG)\s+/i.exec(rest) ?? [];
    if (!head || !keyword) return;
    this.stage.triggers.push({
      keyword: keyword.toUpperCase(),
      rest: rest.slice(head.length),
      originOf: (start, end) => originOf(head.length + start, head.length + end),
    });
  }

  #expand(word: string, stage: Stage): Binding {
    try {
      return this.#substitute(word, stage);
    } catch (error) {
      if (!(error instanceof BuildError) || error.isLimit || stage === this.#top) throw error;
      stage.fault ??= { at: this.at, text: error.message };
      return plain('');
    }
  }

  #spend(size: number): void {
    this.#size += size;
    if (this.#size <= LIMITS.expandedContainer) return;
    throw new BuildError(`Its values grow past the limit of ${LIMITS.expandedContainer / 2 ** 20} MiB.`, true);
  }

  #substitute(word: string, { scope, unknownBase }: Stage): Binding {
    const defaults = new Set<string>();
    let secret = false;
    this.#spend(word.length);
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
    const envScope = new Map(parent?.envScope ?? env?.map((each) => [each.name, plain(each.value)]));
    const scope = new Map([...(parent?.scope ?? []), ...envScope]);
    const title = typeof value === 'string' && !secret ? `base image ${base}` : 'the base image';
    this.#spend(64 * (scope.size + (env?.length ?? 0)));
    // The runtime's default PATH does not hold for a base that may have its own.
    const basePath = { name: 'PATH', value: unknown(`PATH of ${title}`), source: title };
    const isWindows = isWindowsImage(base, env);
    if (env && !parent && !isWindows && !scope.has('PATH')) scope.set('PATH', plain(DEFAULT_PATH));
    this.stage = {
      unknownBase: env ? parent?.unknownBase : title,
      scope,
      env: [...(env ?? [isWindows ? windowsMark(this.at) : basePath])],
      envScope,
      triggers: [],
      fault: parent?.fault,
    };
    for (const trigger of parent?.triggers ?? []) this.run(trigger);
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
      stage.envScope.set(name, binding);
      stage.env.push({ name, value, origin, source, ...(secret && { secret }) });
    }
  }
}

/** The ENV of the image that a Dockerfile builds, with no `--build-arg` known. */
export function evaluateDockerfile(file: string, text: string, baseEnv: BaseEnv): Built {
  const source = { file, text: normalized(text), firstLine: 1 };
  const escaper = escapeCharacterOf(source.text);
  const build = new Build(escaper, baseEnv);
  try {
    if (text.length > MOST_CHARACTERS) throw new BuildError('It is past the limit of 1 MiB for a Dockerfile.', true);
    for (const instruction of readInstructions(source, escaper)) build.run(instruction);
    if (!build.hasStage) throw new BuildError('It has no FROM.');
    const { env, fault } = build.stage;
    return fault ? { env: [], fault } : { env };
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    const at = build.at ?? { file, line: 1, column: 1, endLine: 1, endColumn: 1 };
    return { env: [], fault: { at, text: error.message, isLimit: error.isLimit } };
  }
}
