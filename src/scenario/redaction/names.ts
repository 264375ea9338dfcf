import { looksSecret } from '../../engine/model/secrecy.ts';

/** Fields that say which Secret to use, or how. Replacing those would change the winners. */
const POINTS_AT_A_SECRET =
  /(?:environment|existing|pull|tls|from)secrets?$|secretenv$|secretname|secretmount|secretkeyref|secretref|secretgenerator|providerclass|passwordkey$|passwordencryption|passwordrotation|^secrets$/;

const MOST_REMEMBERED = 50_000;
const verdicts = new Map<string, boolean>();

/** Whether the value under a key, flag or variable of this name is to be redacted. */
export function holdsSecret(name: string): boolean {
  if (name.length > 253) return false;
  if (verdicts.size > MOST_REMEMBERED) verdicts.clear();
  const verdict = verdicts.get(name) ?? judge(name);
  verdicts.set(name, verdict);
  return verdict;
}

function judge(name: string): boolean {
  if (/^(?:authorization|pwd)$/i.test(name)) return name !== 'PWD';
  const bare = name.replace(/^-+/, '');
  return looksSecret(bare) && !POINTS_AT_A_SECRET.test(bare.replace(/[-_.]/g, '').toLowerCase());
}

/** A switch such as `automountServiceAccountToken: false` has a secret-looking name and nothing to hide. */
export const isSwitch = (value: string): boolean => /^["']?(?:true|false)["']?$/i.test(value.trim());
