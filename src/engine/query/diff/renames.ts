import { baseName } from '../../model/paths.ts';
import type { Files } from '../../scenario.ts';

/** As in git. */
const LEAST_SHARED = 0.5;
/** With more pairs to try than this, only files of one name are held against each other. */
const MOST_PAIRS = 10_000;

function sharedPart(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const line of a) if (b.has(line)) shared += 1;
  return shared / Math.max(a.size, b.size);
}

/** For each path that only `before` has, the new path that holds most of its lines. */
export function findRenames(before: Files, after: Files): Map<string, string> {
  const onlyIn = (files: Files, other: Files): { path: string; name: string; lines: Set<string> }[] =>
    Object.entries(files).flatMap(([path, text]) =>
      Object.hasOwn(other, path) ? [] : [{ path, name: baseName(path), lines: new Set(text.trim().split(/\r?\n/)) }],
    );
  const [gone, come] = [onlyIn(before, after), onlyIn(after, before)];
  const isMany = gone.length * come.length > MOST_PAIRS;
  const pairs = gone.flatMap((old) =>
    come.flatMap(({ path, name, lines }) => {
      const share = isMany && name !== old.name ? 0 : sharedPart(old.lines, lines);
      return share >= LEAST_SHARED
        ? [{ from: old.path, to: path, score: share + Number(name === old.name) / 100 }]
        : [];
    }),
  );
  const renames = new Map<string, string>();
  const taken = new Set<string>();
  for (const { from, to } of pairs.sort((a, b) => b.score - a.score)) {
    if (renames.has(from) || taken.has(to)) continue;
    renames.set(from, to);
    taken.add(to);
  }
  return renames;
}
