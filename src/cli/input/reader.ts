import { isUtf8 } from 'node:buffer';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { LIMITS } from '../../engine/limits.ts';
import { counted } from '../../engine/model/prose.ts';
import { UsageError } from '../usage.ts';

export const STDIN = '-';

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

export function readBytes(path: string): Buffer {
  try {
    if (statSync(path).size > LIMITS.inputSize)
      throw new UsageError(`Cannot read ${shortPath(path)}: it is past ${SIZE_LIMIT}.`);
    return readFileSync(path);
  } catch (error) {
    throw cannotRead(shortPath(path), error);
  }
}

/** A byte order mark stays, since it is part of what kustomize hashes. */
export function decode(name: string, bytes: Buffer): string {
  const text = bytes.toString('utf8');
  if (isUtf8(bytes) && !text.includes('\0')) return text;
  const line = text.slice(0, text.search(/[\0\uFFFD]/)).split('\n').length;
  throw new UsageError(`${name}:${line} is not UTF-8 text. Save it as UTF-8; Windows PowerShell's > writes UTF-16.`);
}

/** The texts that were read, by absolute path, within the engine's limits. */
export class Texts {
  readonly byPath = new Map<string, string>();
  #size = 0;

  add(path: string, text: string): void {
    if (this.byPath.has(path)) return;
    this.byPath.set(path, text);
    this.#size += text.length;
    if (this.#size > LIMITS.inputSize) throw new UsageError(`Together the files are past ${SIZE_LIMIT}.`);
    if (this.byPath.size > LIMITS.files)
      throw new UsageError(`There are more than the limit of ${counted(LIMITS.files, 'file')}.`);
  }

  read(path: string): string {
    const text = this.byPath.get(path) ?? decode(shortPath(path), readBytes(path));
    this.add(path, text);
    return text;
  }
}
