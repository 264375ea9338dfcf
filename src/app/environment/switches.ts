import type { SystemInfo } from '../../engine/catalog.ts';
import { defaultRelease } from '../../engine/model/release.ts';
import type { Settings } from '../../engine/scenario.ts';

/** By system: the release that it had when it was last switched off. */
const lastReleases = new Map<string, string | undefined>();

export function isOn({ id, activation, setting }: SystemInfo, settings: Settings): boolean {
  if (activation === 'webhook') return settings.webhooks?.includes(id) === true;
  return activation === 'always' || (setting !== undefined && settings[setting] !== undefined);
}

export const releaseOf = (system: SystemInfo, settings: Settings): string | undefined =>
  system.setting && (settings[system.setting] ?? defaultRelease(system, settings.complete));

/** The settings that switch a system on or off. It comes back on with the release that it had. */
export function switched({ id, setting, newest, activation }: SystemInfo, settings: Settings, on: boolean): Settings {
  if (activation === 'release' && setting) {
    if (!on) lastReleases.set(id, settings[setting]);
    return { [setting]: on ? (lastReleases.get(id) ?? newest) : undefined };
  }
  const webhooks = [...(settings.webhooks ?? []).filter((other) => other !== id), ...(on ? [id] : [])];
  return { webhooks: webhooks.length > 0 ? webhooks : undefined };
}
