import { join, resolve } from 'node:path';
import { listed } from '../../engine/model/prose.ts';
import { mayMatter } from '../../intake/choose.ts';
import { type Disk, REAL_DISK, readingOnce } from '../input/disk.ts';
import { MARKERS } from '../input/markers.ts';
import { tell } from '../output/terminal.ts';
import { UsageError } from '../usage.ts';
import { INDEX, type Repository } from './repository.ts';
import { RevisionDisk } from './revision-disk.ts';

const idsOf = (repository: Repository, word: string): string[] => {
  const ids = repository.parse(word);
  const empty = !ids && word === 'HEAD' ? repository.emptyHead() : undefined;
  if (empty) return [empty];
  if (!ids) throw new UsageError(`git knows no revision ${word}. In a shallow clone, fetch it first.`);
  return ids;
};

const diskOf = (repository: Repository, revision: string): Disk =>
  new RevisionDisk(repository, repository.filesOf(revision));

/** A revision as it stands under what git ignores, such as a fetched chart. */
function underWorkTree(repository: Repository, revision: string, untracked: readonly string[], disk = REAL_DISK): Disk {
  const blobs = new Map([
    ...untracked.map((path) => [path, undefined] as const),
    ...repository.differencesOf(revision),
  ]);
  return new RevisionDisk(repository, blobs, disk);
}

/** The files where HEAD's history parts from that of a revision. Where a shallow clone does not tell, the revision's own. */
export function diskSince(repository: Repository, word: string): Disk {
  const [id = '', other] = idsOf(repository, word);
  if (other) throw new UsageError(`${word} is a range, and one revision is needed here.`);
  const base = repository.parse(`${id}...HEAD`)?.find((each) => each.startsWith('^'));
  return underWorkTree(repository, base?.slice(1) ?? id, repository.untracked());
}

/** A revision and the work tree. What git ignores, such as a fetched chart, stands on both sides. */
function againstWorkTree(repository: Repository, revision: string): [Disk, Disk] {
  const untracked = repository.untracked();
  const hidden = new Set(untracked.map((path) => join(repository.top, path)));
  const telling = untracked.filter((path) => mayMatter(path, MARKERS));
  if (telling.length > 0)
    tell(`An untracked file counts only where a build names it, or after git add -N: ${listed(telling)}.`);
  const disk = readingOnce(REAL_DISK);
  const workTree: Disk = {
    ...disk,
    entries: (folder) => REAL_DISK.entries(folder).filter(({ name }) => !hidden.has(resolve(folder, name))),
  };
  return [underWorkTree(repository, revision, untracked, disk), workTree];
}

/** The two sides that `git diff` takes these words for. */
export function disksOf(
  repository: Repository,
  words: readonly string[],
  isStaged: boolean,
): [before: Disk, after: Disk] {
  const ids = (isStaged && words.length === 0 ? ['HEAD'] : words).flatMap((word) => idsOf(repository, word));
  const [base] = ids.filter((id) => id.startsWith('^')).map((id) => id.slice(1));
  const [first, second, third] = ids.filter((id) => !id.startsWith('^'));
  if (third || (words.length > 1 && base && second) || (isStaged && ids.length > 1))
    throw new UsageError(`whyenv diff takes ${isStaged ? 'one revision with --staged' : 'two revisions at most'}.`);
  if (!base && /\.\.\.|\^!$/.test(words[0] ?? ''))
    throw new UsageError(
      `${words[0]} has no ${words[0]?.endsWith('!') ? 'parent' : 'merge base'}. In a shallow clone, fetch more history first.`,
    );
  const [before = INDEX, after] = base ? [base, first] : [first, isStaged ? INDEX : second];
  return after ? [diskOf(repository, before), diskOf(repository, after)] : againstWorkTree(repository, before);
}
