import { isUtf8 } from 'node:buffer';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { LIMITS } from '../../engine/limits.ts';
import { counted } from '../../engine/model/prose.ts';
import { tell } from '../output/terminal.ts';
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

/**
 * A byte order mark stays, since it is part of what kustomize hashes. Where bytes are not UTF-8, kubectl reads U+FFFD
 * and kustomize fails.
 */
export function decode(name: string, bytes: Buffer, reader: 'kubectl' | 'kustomize' = 'kubectl'): string {
  const text = bytes.toString('utf8');
  const hasNul = text.includes('\0');
  if (isUtf8(bytes) && !hasNul) return text;
  const fault = `${name}:${text.slice(0, text.search(/[\0\uFFFD]/)).split('\n').length} is not UTF-8 text`;
  if (hasNul) throw new UsageError(`${fault}. Save it as UTF-8; Windows PowerShell's > writes UTF-16.`);
  if (reader === 'kustomize') throw new UsageError(`${fault}, which kustomize needs. Save it as UTF-8.`);
  tell(`${fault}. As in kubectl, each such byte becomes U+FFFD.`);
  return text;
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

  read(path: string, reader?: 'kustomize'): string {
    const text = this.byPath.get(path) ?? decode(shortPath(path), readBytes(path), reader);
    this.add(path, text);
    return text;
  }
}
