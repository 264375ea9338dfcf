import type { Condition } from '../../../model/derivation.ts';
import type { ValuesSwitch } from '../../../model/helm-summary.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { listed } from '../../../model/prose.ts';
import { pathText, type Step } from '../values/paths.ts';
import { pathOf, pathOfMissing, type ReleaseValues, writtenAt } from '../values/release-values.ts';

/** The values that some tests or a failure turned on, each once: those that are set, then those that are not. */
export function switchesOf(
  release: ReleaseValues,
  tests: readonly Pick<Condition, 'values' | 'missing'>[],
): ValuesSwitch[] {
  const switches = new Map<string, ValuesSwitch>();
  for (const { values, missing } of tests) {
    const found = [
      ...values.map((node) => ({ path: pathOf(release, node), node })),
      ...missing
        .map((key) => pathOfMissing(release, key))
        .map((path) => ({ path, node: path && writtenAt(release, path) })),
    ];
    for (const { path, node } of found) {
      if (path?.length) switches.set(pathText(path), { ...headOriginOf(node), path: pathText(path) });
    }
  }
  return [...switches.values()];
}

/** `metrics.enabled (values.yaml:12) and debug (not set)`. */
export const switchesText = (switches: readonly ValuesSwitch[]): string =>
  listed(switches.map((each) => `${each.path} (${placeText(each) || 'not set'})`));

/** Nearly every map has these. */
const COMMON = new Set(['enabled', 'global', 'Values']);

/** The number of keys that a switch's path shares with some others. */
export const nearness = ({ path }: ValuesSwitch, keys: readonly Step[]): number =>
  path.split('.').filter((each) => keys.includes(each) && !COMMON.has(each)).length;

/** Of the many values behind a mode, `server.dev.enabled` is the one to name first for `server.dev.token`. */
export const nearestFirst = (switches: readonly ValuesSwitch[], keys: readonly Step[]): ValuesSwitch[] =>
  switches.toSorted((a, b) => nearness(b, keys) - nearness(a, keys));
