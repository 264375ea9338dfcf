import { basename, resolve } from 'node:path';
import { UsageError } from '../usage.ts';
import type { Disk, Stat } from './disk.ts';
import { oncePerCommand } from './once.ts';
import { cannotRead, decode, readStream, STDIN } from './reader.ts';

export function kindOf(disk: Disk, path: string): Stat['kind'] {
  if (path === STDIN) return 'stream';
  try {
    return disk.stat(resolve(path)).kind;
  } catch (error) {
    throw cannotRead(path, error);
  }
}

/** What came from standard input or a pipe has no path, so it gets a name at the top of the scenario. */
export class Streams {
  readonly byName = new Map<string, string>();

  /** Gives the name. */
  async read(path: string): Promise<string> {
    const name = path === STDIN ? 'stdin.yaml' : `pipe-${basename(path)}.yaml`;
    const title = path === STDIN ? 'standard input' : path;
    if (this.byName.has(name)) throw new UsageError(`${title} can be read only once.`);
    const text = await oncePerCommand(['pipe', name], async () => decode(title, await readStream(path)));
    // An empty pipe is nearly always a command that failed, and must not pass for a clean result.
    if (text.trim() === '') throw new UsageError(`Nothing came from ${title}.`);
    this.byName.set(name, text);
    return name;
  }
}
