import type { BuildInput } from '../../engine/builders/builder.ts';
import { LIMITS } from '../../engine/limits.ts';
import { byText, counted, listed } from '../../engine/model/prose.ts';
import type { Files } from '../../engine/scenario.ts';
import type { Allowance, SkippedFile } from '../../intake/archive.ts';
import { isArchiveName } from '../../intake/archive-names.ts';
import { isChartFile, matters, mayMatter } from '../../intake/choose.ts';
import { decodeText } from '../../intake/decode.ts';
import { endOf } from '../ui/folder-names.ts';
import { MARKERS } from '../worker/detections.ts';
import { namedBy } from './named-by.ts';
import { type Found, type Picked, walk } from './walk.ts';

export interface Opened {
  readonly files: Files;
  /** A folder's other text files, which no build reads yet. */
  readonly spare: Files;
  readonly skipped: readonly SkippedFile[];
  /** The text files that were given singly, in their order. */
  readonly single: readonly string[];
  /** Absent where only single files were given. The folder's name where the paths lack it, or else empty. */
  readonly folder?: string;
}

export interface Helpers {
  /** Asks the builders what these files name. */
  listInputs(files: Files): Promise<readonly BuildInput[]>;
  onProgress(count: number): void;
}

const AT_ONCE = 32;
const SIZE_LIMIT = `the limit of ${LIMITS.inputSize / 2 ** 20} MB`;
const COUNT_LIMIT = `the limit of ${counted(LIMITS.files, 'file')}`;
/** A ConfigMap holds no more, so a larger file is read only if a build names it. */
const LARGEST_SPARE = 2 ** 20;

const isSingle = (path: string): boolean => !path.includes('/');

/** An archive deeper in a folder is more likely a release's artifact than what the reader means to open. */
const isChartArchive = (path: string): boolean =>
  isArchiveName(path) && /^(?:[^/]+\/)?[^/]+$|(?:^|\/)charts\/[^/]+$/.test(path);

/** Sorts files into the scenario's, the spare and the skipped. */
class Reading {
  readonly files = new Map<string, string>();
  readonly spare = new Map<string, string>();
  readonly skipped = new Map<string, string>();
  readonly #unread: Map<string, Found>;
  readonly #archives: Allowance = { bytes: LIMITS.inputSize, files: LIMITS.files };
  readonly #onProgress: Helpers['onProgress'];
  #size = 0;

  constructor(found: readonly Found[], onProgress: Helpers['onProgress']) {
    this.#unread = new Map(found.map((each) => [each.path, each]));
    this.#onProgress = onProgress;
  }

  #take(path: string, text: string): void {
    this.files.set(path, text);
    this.#size += text.length;
    if (this.#size > LIMITS.inputSize) throw new Error(`Together the files are past ${SIZE_LIMIT}.`);
    if (this.files.size > LIMITS.files) throw new Error(`There are more than ${COUNT_LIMIT}.`);
  }

  async #unpack(path: string, bytes: Uint8Array): Promise<void> {
    const { unpackChart } = await import('../../intake/archive.ts');
    const unpacked = await unpackChart(path, bytes, this.#archives);
    if (!unpacked.ok && isSingle(path)) throw new Error(unpacked.message);
    if (!unpacked.ok) return void this.skipped.set(path, unpacked.message.replace(path, 'it').slice(0, -1));
    for (const [inner, text] of Object.entries(unpacked.files)) this.#take(inner, text);
    for (const each of unpacked.skipped) this.skipped.set(each.path, each.reason);
  }

  /** Undefined where the file was skipped or unpacked. */
  async #textOf({ path, open }: Found, largest: number): Promise<string | undefined> {
    const file = await open().catch(() => undefined);
    if (file && file.size > largest) return void this.skipped.set(path, `over ${largest / 2 ** 20} MB`);
    const buffer = await file?.arrayBuffer().catch(() => undefined);
    if (!buffer) return void this.skipped.set(path, 'not readable');
    if (isChartArchive(path)) return void (await this.#unpack(path, new Uint8Array(buffer)));
    const text = decodeText(new Uint8Array(buffer));
    if (text === undefined) this.skipped.set(path, isArchiveName(path) ? 'an archive: open it by itself' : 'binary');
    return text;
  }

  /** Reads the wanted files that were not read before, until `isFull`. */
  async #read(
    isWanted: (path: string) => boolean,
    largest: number,
    use: (path: string, text: string) => void,
    isFull = (): boolean => false,
  ): Promise<void> {
    const queue = [...this.#unread.values()].filter(({ path }) => isWanted(path));
    for (let at = 0; at < queue.length && !isFull(); at += AT_ONCE) {
      const batch = queue.slice(at, at + AT_ONCE);
      const texts = await Promise.all(batch.map((each) => this.#textOf(each, largest)));
      for (const [index, { path }] of batch.entries()) {
        const text = texts[index];
        this.#unread.delete(path);
        if (text !== undefined) use(path, text);
      }
      this.#onProgress(this.files.size + this.spare.size);
    }
  }

  /** Takes what counts by itself. A file that turns out not to is read again if it is wanted later. */
  async takeStartingFiles(): Promise<void> {
    const all = new Map(this.#unread);
    const isWanted = (path: string): boolean => isSingle(path) || mayMatter(path, MARKERS) || isChartArchive(path);
    await this.#read(isWanted, LIMITS.inputSize, (path, text) => {
      if (isSingle(path) || matters(path, text, MARKERS)) this.#take(path, text);
      else this.#unread.set(path, all.get(path) as Found);
    });
  }

  /** Takes what the builds name, and what that names in turn. */
  async takeInputs(listInputs: Helpers['listInputs']): Promise<void> {
    for (let known = 0; this.files.size > known && this.#unread.size > 0; ) {
      known = this.files.size;
      const isNamed = namedBy(await listInputs(Object.fromEntries(this.files)), [...this.files.keys()]);
      await this.#read(isNamed, LIMITS.inputSize, (path, text) => this.#take(path, text));
    }
  }

  /** Keeps the rest in the room that the limits leave, those first that a build is likely to name. */
  async keepSpare(): Promise<void> {
    const noRoom = 'no room within the limits';
    const isFull = (more = 0): boolean =>
      this.#size + more > LIMITS.inputSize || this.files.size + this.spare.size >= LIMITS.files;
    const keep = (path: string, text: string): void => {
      if (isFull(text.length)) return void this.skipped.set(path, noRoom);
      this.spare.set(path, text);
      this.#size += text.length;
    };
    const isLikely = (path: string): boolean =>
      mayMatter(path, MARKERS) || /\.(?:env|properties|conf|ini|toml)\b/.test(path);
    for (const isWanted of [isLikely, () => true])
      await this.#read(isWanted, LARGEST_SPARE, keep, () => isFull(LARGEST_SPARE));
    for (const path of this.#unread.keys()) this.skipped.set(path, noRoom);
  }
}

/** `a.png (binary) and b.log (over 1 MB)`. */
export const skippedText = (skipped: readonly SkippedFile[]): string =>
  listed(
    skipped.map(({ path, reason }) => `${endOf(path, 2)} (${reason})`),
    3,
  );

/** Reads what was dropped or picked. Throws, with a message for the reader, past a limit and where nothing is of use. */
export async function readSources(sources: readonly Picked[], { listInputs, onProgress }: Helpers): Promise<Opened> {
  const found: Found[] = [];
  for (const source of sources) for await (const each of walk(source)) found.push(each);

  const reading = new Reading(found, onProgress);
  await reading.takeStartingFiles();
  if (reading.files.size === 0) {
    const refused = skippedText(Array.from(reading.skipped, ([path, reason]) => ({ path, reason })));
    throw new Error(refused ? `Could not read ${refused}.` : 'The folder holds no manifest, kustomization or chart.');
  }
  await reading.takeInputs(listInputs);
  await reading.keepSpare();

  const tops = new Set(found.map(({ path }) => path.slice(0, path.indexOf('/') + 1)));
  // A chart keeps its folder, so that values files and manifests can stand beside it.
  const isChart = [...reading.files.keys()].some((path) => isChartFile(path) && path.split('/').length === 2);
  const [top = ''] = tops.size === 1 && !isChart ? tops : [];
  const belowTop = (texts: ReadonlyMap<string, string>): [string, string][] =>
    [...texts].sort(([a], [b]) => byText(a, b)).map(([path, text]) => [path.slice(top.length), text]);
  const skipped = belowTop(reading.skipped).map(([path, reason]) => ({ path, reason }));
  return {
    files: Object.fromEntries(belowTop(reading.files)),
    spare: Object.fromEntries(belowTop(reading.spare)),
    skipped: skipped.sort((a, b) => Number(a.reason === 'binary') - Number(b.reason === 'binary')),
    single: found.map(({ path }) => path).filter((path) => isSingle(path) && reading.files.has(path)),
    folder: [...tops].some(Boolean) ? top.slice(0, -1) : undefined,
  };
}
