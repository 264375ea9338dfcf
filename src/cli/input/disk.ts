import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';

export interface Entry {
  readonly name: string;
  /** False for a link to one. */
  readonly isFolder: boolean;
}

export interface Stat {
  readonly kind: 'file' | 'folder' | 'stream';
  readonly size: number;
}

/** Where a command's paths are read: the real disk, or a git revision in its place. Paths are absolute, and failures are thrown. */
export interface Disk {
  entries(folder: string): Entry[];
  /** Follows links. */
  stat(path: string): Stat;
  realPath(path: string): string;
  read(path: string): Buffer;
  /** Says which files are about to be read, for a disk that is quicker with many at once. */
  prefetch?(paths: readonly string[]): void;
  /** Tells the files that the search of a folder passes over. A build that names one still reads it. */
  isIgnored?(path: string): boolean;
}

export const ignoring = (disk: Disk, isIgnored: Disk['isIgnored']): Disk =>
  isIgnored
    ? {
        entries: (folder) => disk.entries(folder),
        stat: (path) => disk.stat(path),
        realPath: (path) => disk.realPath(path),
        read: (path) => disk.read(path),
        prefetch: (paths) => disk.prefetch?.(paths),
        isIgnored,
      }
    : disk;

/** For two sides that stand on one disk: each file is read once, and both get the same bytes. */
export function readingOnce(disk: Disk): Disk {
  const contents = new Map<string, Buffer>();
  const read = (path: string): Buffer => {
    const bytes = contents.get(path) ?? disk.read(path);
    contents.set(path, bytes);
    return bytes;
  };
  return { ...disk, read };
}

export const REAL_DISK: Disk = {
  entries: (folder) =>
    readdirSync(folder, { withFileTypes: true }).map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() })),
  stat(path) {
    const stats = statSync(path);
    return { kind: stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : 'stream', size: stats.size };
  },
  realPath: (path) => realpathSync(path),
  read: (path) => readFileSync(path),
};

/** Any string that a build names is tried as a path, so every failure only means that it is none. */
export function statOf(disk: Disk, path: string): Stat | undefined {
  try {
    return disk.stat(path);
  } catch {
    return undefined;
  }
}
