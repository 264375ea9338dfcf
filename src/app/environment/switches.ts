import type { SystemInfo } from '../../engine/catalog.ts';
import type { Settings } from '../../engine/scenario.ts';

export function isOn({ id, activation, setting }: SystemInfo, settings: Settings): boolean {
  if (activation === 'webhook') return settings.webhooks?.includes(id) === true;
  return activation === 'always' || (setting !== undefined && settings[setting] !== undefined);
}

export const releaseOf = ({ setting, newest }: SystemInfo, settings: Settings): string | undefined =>
  setting && (settings[setting] ?? newest);

/** The settings that switch a system on or off. */
export function switched({ id, setting, newest, activation }: SystemInfo, settings: Settings, on: boolean): Settings {
  if (activation === 'release' && setting) return { [setting]: on ? newest : undefined };
  const webhooks = [...(settings.webhooks ?? []).filter((other) => other !== id), ...(on ? [id] : [])];
  return { webhooks: webhooks.length > 0 ? webhooks : undefined };
}
