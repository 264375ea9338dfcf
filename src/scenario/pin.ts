import { listSystems } from '../engine/catalog.ts';
import { defaultRelease } from '../engine/model/release.ts';
import { resolve } from '../engine/resolve.ts';
import type { Scenario } from '../engine/scenario.ts';

/** Writes down the release of each system in use, so that a later whyenv, with newer defaults, answers the same. */
export function pinReleases(scenario: Scenario): Scenario {
  const inUse = new Set(['kubernetes', ...resolve(scenario).systems]);
  const settings = { ...scenario.settings };
  for (const system of listSystems()) {
    const { id, setting, activation } = system;
    // Setting the release of such a system as vcluster would switch it on.
    if (setting && activation !== 'release' && inUse.has(id))
      settings[setting] ??= defaultRelease(system, settings.complete);
  }
  return { ...scenario, settings };
}
