import { derived } from '../model/caches.ts';
import type { AskedKey } from '../model/derivation.ts';
import type { HelmRelease, ValuesKey } from '../model/helm-summary.ts';
import type { Origin } from '../model/origin.ts';
import type { Container, Report } from '../report.ts';

export const releaseOf = ({ helm }: Report, { id }: Container): HelmRelease | undefined =>
  helm?.releases.find(({ containers }) => containers.includes(id));

/** True where a text begins inside a range. */
export function beginsIn({ file, line = 0, column = 1 }: Partial<Origin>, range: Origin): boolean {
  return (
    file === range.file &&
    (line - range.line || column - range.column) >= 0 &&
    (range.endLine - line || range.endColumn - column) >= 0
  );
}

const keysByFile = derived(({ keys, parentKeys = [] }: HelmRelease): ReadonlyMap<string, readonly ValuesKey[]> => {
  const byFile = new Map<string, ValuesKey[]>();
  for (const key of [...keys, ...parentKeys.toReversed()])
    if (!byFile.get(key.file)?.push(key)) byFile.set(key.file, [key]);
  return byFile;
});

/** The keys that are written in a file: leaves first, then maps and lists from the inside out. */
export const keysInFile = (release: HelmRelease, file: string): readonly ValuesKey[] =>
  keysByFile(release).get(file) ?? [];

/** The innermost key whose text holds a place. A subchart under two aliases has two, of which the read one counts. */
export function keyHolding(release: HelmRelease, place: Partial<Origin>): ValuesKey | undefined {
  const around = keysInFile(release, place.file ?? '').filter((key) => beginsIn(place, key));
  // In `--set a.b=c` the map and its key begin together.
  const exact = around.filter(
    (key) => key.column === place.column && key.endLine === place.endLine && key.endColumn === place.endColumn,
  );
  const keys = exact.length > 0 ? exact : around;
  return (
    keys.find((key) => key.fate === 'read' && key.line === keys[0]?.line && key.column === keys[0]?.column) ?? keys[0]
  );
}

/** The paths that a template's text asked for in vain. A helper may have been given several maps. */
export function pathsAskedAt({ unsetKeys = [] }: HelmRelease, asked: AskedKey): string[] {
  return unsetKeys
    .filter(({ file, line, column }) => file === asked.file && line === asked.line && column === asked.column)
    .map(({ path }) => path)
    .filter((path) => `.${path}`.endsWith(`.${asked.key.replaceAll('.', '\\.')}`));
}

export const isUsersKey = ({ layers }: HelmRelease, { layer }: ValuesKey): boolean =>
  layers.some(({ id, kind }) => id === layer && kind !== 'chart' && kind !== 'subchart');

/** The user's keys that only a branch which is not taken may read. */
export const switchedOffKeys = derived((release: HelmRelease): readonly ValuesKey[] =>
  release.keys.filter((key) => key.fate === 'switched-off' && isUsersKey(release, key)),
);
