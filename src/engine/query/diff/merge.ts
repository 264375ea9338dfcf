import type { Diff, EditedLine } from './types.ts';

/** The same diff of one build, under another name for that build. */
export function withBuildName(found: Diff, build: string): Diff {
  const renamed = <Item extends { build: string }>(items: readonly Item[]): Item[] =>
    items.map((item) => ({ ...item, build }));
  const { compared, skipped, failed } = found.builds;
  return {
    ...found,
    changes: renamed(found.changes),
    arguments: renamed(found.arguments),
    containers: renamed(found.containers),
    values: renamed(found.values),
    idleEdits: found.idleEdits.map((idle) => ({ ...idle, misses: renamed(idle.misses) })),
    builds: { compared: compared.map(() => build), skipped: skipped.map(() => build), failed: failed.map(() => build) },
  };
}

function once<Item extends { file?: string; line?: number; message: string }>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [`${item.file}:${item.line}\n${item.message}`, item])).values()];
}

/** The diffs of several builds of one edit, as one. A line that does nothing in one build may well work in another. */
export function mergeDiffs(diffs: readonly Diff[]): Diff {
  const all = <Item>(part: (found: Diff) => readonly Item[]): Item[] => diffs.flatMap(part);
  const keyOf = ({ side, file, line }: EditedLine): string => `${side} ${file}:${line}`;
  const causes = all(({ changes, arguments: words, values }) => [changes, words, values].flat()).flatMap(
    (change) => change.causes,
  );
  const live = new Set(causes.map(keyOf));
  const idle = new Map<string, Diff['idleEdits'][number]>();
  for (const edit of all(({ idleEdits }) => idleEdits)) {
    const reachesOthers = edit.reachesOthers || live.has(keyOf(edit));
    const key = `${keyOf(edit)}\n${edit.reason}`;
    const misses = [...(idle.get(key)?.misses ?? []), ...edit.misses];
    if (!reachesOthers || misses.length > 0) idle.set(key, { ...edit, reachesOthers, misses });
  }
  return {
    changes: all(({ changes }) => changes),
    arguments: all((found) => found.arguments),
    containers: all(({ containers }) => containers),
    values: all(({ values }) => values),
    idleEdits: [...idle.values()],
    findings: { new: once(all(({ findings }) => findings.new)), mended: once(all(({ findings }) => findings.mended)) },
    caveats: once(all(({ caveats }) => caveats)),
    builds: {
      compared: all(({ builds }) => builds.compared),
      skipped: all(({ builds }) => builds.skipped),
      failed: all(({ builds }) => builds.failed),
    },
  };
}
