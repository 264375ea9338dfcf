import { constants } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { type Disk, type Entry, type Stat, statOf } from '../input/disk.ts';
import { isInside } from '../input/paths.ts';
import type { Blob, Blobs, Repository } from './repository.ts';

/** As Linux. */
const MOST_LINKS = 40;

const absent = (): Error => Object.assign(new Error('no such file'), { errno: -constants.errno.ENOENT });

/** A git revision where the work tree stands. What `blobs` does not mention is looked for on `under`, if there is one. */
export class RevisionDisk implements Disk {
  readonly #repository: Repository;
  readonly #under: Disk | undefined;
  readonly #blobs = new Map<string, Blob | undefined>();
  readonly #folders = new Map<string, Map<string, Entry>>();

  constructor(repository: Repository, blobs: Blobs, under?: Disk) {
    this.#repository = repository;
    this.#under = under;
    const { top } = repository;
    this.#folders.set(top, new Map());
    for (const [name, blob] of blobs) {
      const file = join(top, name);
      this.#blobs.set(file, blob);
      for (let path = file, isNew = blob !== undefined; isNew && path !== top; path = dirname(path)) {
        const entries = this.#folders.get(dirname(path));
        isNew = !entries;
        const entry = { name: basename(path), isFolder: path !== file };
        this.#folders.set(dirname(path), (entries ?? new Map<string, Entry>()).set(entry.name, entry));
      }
    }
  }

  realPath(path: string, links = 0): string {
    if (this.#folders.has(path) || this.#blobs.get(path)?.isLink === false || dirname(path) === path) return path;
    const real = join(this.realPath(dirname(path), links), basename(path));
    const blob = this.#blobs.get(real);
    if (links > MOST_LINKS) throw absent();
    if (blob?.isLink)
      return this.realPath(resolve(dirname(real), this.#repository.contentOf(blob).toString()), links + 1);
    return this.#under && !this.#blobs.has(real) && statOf(this.#under, real) ? this.#under.realPath(real) : real;
  }

  entries(folder: string): Entry[] {
    const real = this.realPath(folder);
    const own = this.#folders.get(real) ?? new Map<string, Entry>();
    const others = this.#under && statOf(this.#under, real)?.kind === 'folder' ? this.#under.entries(real) : [];
    return [...own.values(), ...others.filter(({ name }) => !own.has(name) && !this.#blobs.has(join(real, name)))];
  }

  stat(path: string): Stat {
    const real = this.realPath(path);
    const blob = this.#blobs.get(real);
    const repository = this.#repository;
    // The size takes a run of git, unless the file was prefetched, and most callers ask only for the kind.
    if (blob)
      return {
        kind: 'file',
        get size(): number {
          return repository.contentOf(blob).length;
        },
      };
    if (this.#folders.has(real) || isInside(real, this.#repository.top)) return { kind: 'folder', size: 0 };
    if (!this.#under || this.#blobs.has(real)) throw absent();
    return this.#under.stat(real);
  }

  read(path: string): Buffer {
    const real = this.realPath(path);
    const blob = this.#blobs.get(real);
    if (blob) return this.#repository.contentOf(blob);
    if (!this.#under || this.#blobs.has(real)) throw absent();
    return this.#under.read(real);
  }

  prefetch(paths: readonly string[]): void {
    this.#repository.load(paths.flatMap((path) => this.#blobs.get(path) ?? []));
  }
}
