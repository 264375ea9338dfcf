import type { Definition } from '../model/definition.ts';
import { looksSecret } from '../model/secrecy.ts';

/** A Service's address and the downward API are no secrets, whatever the variable is called. */
export function isSecret(name: string, definition: Definition): true | undefined {
  if (definition.secret) return true;
  const isPublic =
    definition.holder?.kind === 'Service' || definition.isDownward || definition.exclusion?.fate === 'skipped';
  return (!isPublic && looksSecret(name)) || undefined;
}
