import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { UsageError } from '../usage.ts';

/** One file of a revision. */
export interface Blob {
  readonly id: string;
  readonly isLink: boolean;
}

/** By path from the top of the repository, with `/`. A file that the revision lacks is undefined. */
export type Blobs = ReadonlyMap<string, Blob | undefined>;

/** What is staged. No commit has this id. */
export const INDEX = ':index';

const MOST_OUTPUT = 2 ** 31 - 1;

function git(folder: string, args: readonly string[], input?: string): Buffer {
  const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0' };
  const { error, status, stdout, stderr } = spawnSync('git', args, { cwd: folder, env, input, maxBuffer: MOST_OUTPUT });
  if (error)
    throw new UsageError(
      `Cannot run git: ${(error as NodeJS.ErrnoException).code === 'ENOENT' ? 'it is not on the PATH' : error.message}.`,
    );
  if (status !== 0)
    throw new UsageError(
      `git ${args[0]}: ${stderr
        .toString()
        .split('\n')[0]
        ?.replace(/^fatal: |\.$/g, '')}.`,
    );
  return stdout;
}

const blobOf = (mode = '', id = ''): Blob | undefined =>
  /^1[02]0/.test(mode) ? { id, isLink: mode === '120000' } : undefined;

/** The git repository around the current folder, read through the user's git. Nothing in it is written. */
export class Repository {
  readonly top = resolve(
    git('.', ['rev-parse', '--show-toplevel'])
      .toString()
      .replace(/\r?\n$/, ''),
  );
  readonly #contents = new Map<string, Buffer>();

  #list(...args: readonly string[]): string[] {
    return git(this.top, args).toString().split('\0').slice(0, -1);
  }

  /** The ids that a word stands for, as git reads it: `^` marks those that a range leaves out. Undefined where it is no revision. */
  parse(word: string): string[] | undefined {
    try {
      const ids = git('.', ['rev-parse', '--revs-only', '--end-of-options', word, '--'])
        .toString()
        .match(/^\^?[\da-f]{40,}$/gm);
      return ids ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Before the first commit, the tree without files, as which git takes `HEAD`. */
  emptyHead(): string | undefined {
    return this.parse('HEAD')
      ? undefined
      : git(this.top, ['hash-object', '-t', 'tree', '--stdin'], '').toString().trim();
  }

  /** The files of a commit or a tree, or of `INDEX`. Submodules are left out. */
  filesOf(revision: string): Blobs {
    const lines =
      revision === INDEX ? this.#list('ls-files', '--stage', '-z') : this.#list('ls-tree', '-r', '-z', revision);
    return new Map(
      lines.map((line) => {
        const tab = line.indexOf('\t');
        const [mode, second, third] = line.slice(0, tab).split(' ');
        return [line.slice(tab + 1), blobOf(mode, revision === INDEX ? second : third)];
      }),
    );
  }

  /** What a revision has for each path at which the work tree may differ from it. */
  differencesOf(revision: string): Blobs {
    const command = revision === INDEX ? ['diff-files'] : ['diff-index', revision];
    const fields = this.#list(...command, '--raw', '-z', '--no-abbrev', '--no-renames', '--ignore-submodules', '--');
    const blobs = new Map<string, Blob | undefined>();
    for (let at = 0; at < fields.length; at += 2) {
      const [mode, , id] = (fields[at] ?? '').slice(1).split(' ');
      blobs.set(fields[at + 1] ?? '', blobOf(mode, id));
    }
    return blobs;
  }

  /** The files of the work tree that git neither tracks nor ignores. */
  untracked(): string[] {
    return this.#list('ls-files', '--others', '--exclude-standard', '-z');
  }

  /** Fetches the content of many blobs with one process. Revisions share what they have in common. */
  load(blobs: readonly Blob[]): void {
    const ids = [...new Set(blobs.map(({ id }) => id))].filter((id) => !this.#contents.has(id));
    if (ids.length === 0) return;
    const output = git(this.top, ['cat-file', '--batch', '--buffer'], `${ids.join('\n')}\n`);
    let at = 0;
    for (const id of ids) {
      const start = output.indexOf('\n', at) + 1;
      const size = Number(output.toString('latin1', at, start - 1).split(' ')[2]);
      if (Number.isNaN(size)) throw new UsageError(`git lacks the object ${id}.`);
      this.#contents.set(id, output.subarray(start, start + size));
      at = start + size + 1;
    }
  }

  contentOf(blob: Blob): Buffer {
    this.load([blob]);
    return this.#contents.get(blob.id) as Buffer;
  }
}
