import { isWithin, joinPath } from '../../model/paths.ts';
import type { Engine, Survey } from '../../pipeline/engine.ts';
import type { Build } from '../../report.ts';
import { isImageFile } from '../../runtime/images.ts';
import type { Scenario, Settings } from '../../scenario.ts';
import { type Edit, type EditedFile, type Edits, REVISIONS } from './edits.ts';
import type { Revision } from './types.ts';

export type Both<Each> = Readonly<Record<Revision, Each>>;

/** One build in both revisions, or in the only one that has it. */
export interface BuildPair extends Partial<Both<Build>> {
  readonly id: string;
  /** True where its containers may be written under any path, as a cluster's are. */
  readonly isSpread: boolean;
  /** The edited files that it reads. */
  readonly files: readonly EditedFile[];
}

/** The edits that can bear on a build: those in its files, less what only changes comments. */
export const editsOf = ({ files }: BuildPair, edits: Edits): Edit[] =>
  files.flatMap((file) => file.edits).filter((edit) => edits.linesIn(edit).length > 0);

export interface Plan {
  readonly pairs: readonly BuildPair[];
  /** The edited files that stand among a builder's and that no build reads. */
  readonly unread: readonly EditedFile[];
}

type Match = Partial<Both<Build>>;

function isMoveOf(old: Build, now: Build, { renames }: Edits): boolean {
  const [from, to] = [joinPath('', old.folder), joinPath('', now.folder)];
  return [...renames].some(([was, is]) => isWithin(was, from) && joinPath(to, was.slice(from.length + 1)) === is);
}

function matchBuilds(
  builds: Both<readonly Build[]>,
  exists: (build: Build, side: Revision) => boolean,
  isSuccessor: (old: Build, now: Build) => boolean,
): Match[] {
  const later = new Map(builds.after.map((build) => [build.id, build]));
  const matches: Match[] = builds.before.map((before) => {
    // A base that gets its first overlay is no longer listed, and has not gone.
    const after =
      later.get(before.id) ??
      (exists(before, 'after')
        ? before
        : [...later.values()].find(
            (now) => !builds.before.some(({ id }) => id === now.id) && isSuccessor(before, now),
          ));
    if (after) later.delete(after.id);
    return { before, after };
  });
  const [only] = matches;
  const [added, other] = later.values();
  // A chart that was there all along, and has only lost its release, takes no build's place.
  const isNew = added && !other && !(added.builder === 'helm' && exists(added, 'before'));
  if (matches.length === 1 && only && !only.after && isNew) return [{ before: only.before, after: added }];
  return [
    ...matches,
    ...Array.from(later.values(), (after) => ({ before: exists(after, 'before') ? after : undefined, after })),
  ];
}

/** Pairs the builds of two revisions, and tells which edited files each reads. `wanted` are chosen by their settings. */
export function planBuilds(engine: Engine, scenarios: Both<Scenario>, edits: Edits, wanted: readonly Settings[]): Plan {
  const exists = (build: Build, side: Revision): boolean => {
    const marker = engine.listInputs(scenarios[side], build).find(({ role }) => role === 'config');
    return marker !== undefined && Object.hasOwn(scenarios[side].files, marker.path);
  };
  const surveyOf = (side: Revision): Survey => engine.survey(scenarios[side], wanted);
  const surveys = { before: surveyOf('before'), after: surveyOf('after') };
  const isPartOf = (part: Build, side: Revision, whole: Build, other: Revision): boolean => {
    const reads = surveys[other].readsOf(whole);
    return engine.listInputs(scenarios[side], part).every(({ path }) => reads(path));
  };
  // Plain files get another name when a second environment joins them, or the last but one goes.
  const isSuccessor = (old: Build, now: Build): boolean =>
    isMoveOf(old, now, edits) ||
    ([old, now].every(({ builder }) => builder === 'plain') &&
      (isPartOf(now, 'after', old, 'before') || isPartOf(old, 'before', now, 'after')));
  const matches = matchBuilds({ before: surveys.before.builds, after: surveys.after.builds }, exists, isSuccessor);

  const readBy = (match: Match): EditedFile[] => {
    const reads = REVISIONS.map((side) => {
      const build = match[side];
      return build && surveys[side].readsOf(build);
    });
    return edits.files.filter((file) =>
      REVISIONS.some((side, index) => {
        const { path, lines } = file[side];
        if (path === undefined) return false;
        return reads[index]?.(path) || isImageFile(path, lines.join('\n'));
      }),
    );
  };
  const pairs = matches.map((match) => ({
    ...match,
    id: (match.after ?? match.before)?.id ?? '.',
    isSpread: [match.before, match.after].some((build) => build && surveys.after.isSpread(build)),
    files: readBy(match),
  }));
  const read = new Set(pairs.flatMap(({ files }) => files));
  return { pairs, unread: edits.files.filter((file) => !read.has(file) && file.after.path !== undefined) };
}
