import { isWithin, joinPath } from '../../engine/model/paths.ts';
import type { Build } from '../../engine/report.ts';
import type { Files } from '../../engine/scenario.ts';

/** Nobody has asked for these builds, and a collection of charts takes a minute to render. */
const MOST_BUILDS = 200;
const MOST_TEXT = 4 * 2 ** 20;

/** The builds to look for a name in: as many as are quick to build, beginning with those whose folders mention it. */
export function worthSearching(files: Files, builds: readonly Build[], name: string): Build[] {
  const texts = Object.entries(files).map(([path, text]) => ({
    path,
    size: text.length,
    mentions: text.includes(name),
  }));
  const weighed = builds.map((build) => {
    const folder = joinPath('', build.folder);
    const own = texts.filter(({ path }) => isWithin(path, folder));
    return { build, size: own.reduce((sum, { size }) => sum + size, 0), mentions: own.some((each) => each.mentions) };
  });
  const taken = new Set<Build>();
  let total = 0;
  for (const { build, size } of weighed.sort((a, b) => Number(b.mentions) - Number(a.mentions))) {
    if (taken.size === MOST_BUILDS || total >= MOST_TEXT) break;
    taken.add(build);
    total += size;
  }
  return builds.filter((build) => taken.has(build));
}
