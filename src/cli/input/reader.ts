import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { relative } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { LIMITS } from '../../engine/limits.ts';
import { derived } from '../../engine/model/caches.ts';
import { counted } from '../../engine/model/prose.ts';
import type { Files } from '../../engine/scenario.ts';
import { type Allowance, fullAllowance } from '../../intake/archive.ts';
import { decodeText } from '../../intake/decode.ts';
import { tell } from '../output/terminal.ts';
import { UsageError } from '../usage.ts';
import type { Disk } from './disk.ts';
import { nameFrom } from './paths.ts';

export const STDIN = '-';

/** The input as a whole is too large, though a part of it may not be. */
export class LimitError extends UsageError {}

const SIZE_LIMIT = `the input limit of ${LIMITS.inputSize / 2 ** 20} MiB`;

export const shortPath = (path: string): string => {
  const short = relative('.', path) || '.';
  return short.startsWith('..') ? path : short;
};

export function cannotRead(name: string, error: unknown): unknown {
  const { errno } = error as NodeJS.ErrnoException;
  return errno === undefined ? error : new UsageError(`Cannot read ${name}: ${getSystemErrorMap().get(errno)?.[1]}.`);
}

/** Reads standard input, a pipe or a device, and gives up as soon as it is past the limit. */
export async function readStream(path: string): Promise<Buffer> {
  const name = path === STDIN ? 'standard input' : path;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === STDIN ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LIMITS.inputSize) throw new UsageError(`Cannot read ${name}: it is past ${SIZE_LIMIT}.`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw cannotRead(name, error);
  }
  return Buffer.concat(chunks);
}

export function readBytes(disk: Disk, path: string): Buffer {
  try {
    if (disk.stat(path).size > LIMITS.inputSize)
      throw new UsageError(`Cannot read ${shortPath(path)}: it is past ${SIZE_LIMIT}.`);
    return disk.read(path);
  } catch (error) {
    throw cannotRead(shortPath(path), error);
  }
}

/** Revisions share the bytes of an unchanged file, and so get one text, which the engine's caches know at a glance. */
export const textOfBytes = derived((bytes: Buffer) => decodeText(bytes));

/** Where bytes are neither UTF-8 nor marked as UTF-16, kubectl reads U+FFFD and kustomize fails. */
export function decode(name: string, bytes: Buffer, reader: 'kubectl' | 'kustomize' = 'kubectl'): string {
  const text = textOfBytes(bytes);
  if (text === undefined)
    throw new UsageError(`${name} is binary, or UTF-16 without a byte order mark. Save it as UTF-8.`);
  const broken = isUtf8(bytes) ? -1 : text.indexOf('\uFFFD');
  if (broken < 0) return text;
  const fault = `${name}:${text.slice(0, broken).split('\n').length} is not UTF-8 text`;
  if (reader === 'kustomize') throw new UsageError(`${fault}, which kustomize needs. Save it as UTF-8.`);
  tell(`${fault}. As in kubectl, each such byte becomes U+FFFD.`);
  return text;
}

/** The texts that were read, by absolute path, within the engine's limits. */
export class Texts {
  readonly byPath = new Map<string, string>();
  /** For a folder that is not on the disk, the archive or folder that its files come from. */
  readonly mounts = new Map<string, string>();
  /** The YAML files that the search of a folder met, and that count only where a build names them. */
  readonly passedOver = new Map<string, Buffer>();
  readonly allowance: Allowance = fullAllowance();
  readonly disk: Disk;
  #size = 0;

  constructor(disk: Disk) {
    this.disk = disk;
  }

  add(path: string, text: string): void {
    if (this.byPath.has(path)) return;
    this.byPath.set(path, text);
    this.#size += text.length;
    if (this.#size > LIMITS.inputSize) throw new LimitError(`Together the files are past ${SIZE_LIMIT}.`);
    if (this.byPath.size > LIMITS.files)
      throw new LimitError(`There are more than the limit of ${counted(LIMITS.files, 'file')}.`);
  }

  /** As the files of a scenario whose top is this folder. */
  filesFrom(top: string): Files {
    return Object.fromEntries(Array.from(this.byPath, ([path, text]) => [nameFrom(top, path), text]));
  }

  read(path: string, reader?: 'kustomize'): string {
    const text = this.byPath.get(path) ?? decode(shortPath(path), readBytes(this.disk, path), reader);
    this.add(path, text);
    return text;
  }
}
