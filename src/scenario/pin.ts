import { listSystems } from '../engine/catalog.ts';
import { resolve } from '../engine/resolve.ts';
import type { Scenario } from '../engine/scenario.ts';

/** Writes down the release of each system in use, so that a later whyenv, with newer defaults, answers the same. */
export function pinReleases(scenario: Scenario): Scenario {
  const inUse = new Set(['kubernetes', ...resolve(scenario).systems]);
  const settings = { ...scenario.settings };
  for (const { id, setting, newest, activation } of listSystems()) {
    // Setting the release of such a system as vcluster would switch it on.
    if (setting && activation !== 'release' && inUse.has(id)) settings[setting] ??= newest;
  }
  return { ...scenario, settings };
}
