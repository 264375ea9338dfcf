import type { Condition } from '../../../model/derivation.ts';
import type { ValuesSwitch } from '../../../model/helm-summary.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { listed } from '../../../model/prose.ts';
import { pathText } from '../values/paths.ts';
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
