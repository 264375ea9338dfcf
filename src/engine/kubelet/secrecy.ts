import type { Definition } from '../model/definition.ts';
import { judgeValue } from '../model/secret-values.ts';
import { knownText } from '../model/value.ts';

/** A Service's address and the downward API are no secrets, whatever the variable is called. */
export function isSecret(name: string, definition: Definition): true | undefined {
  if (definition.secret) return true;
  const isPublic =
    definition.holder?.kind === 'Service' || definition.isDownward || definition.exclusion?.fate === 'skipped';
  return (!isPublic && judgeValue(name, knownText(definition.value)) === 'guessed') || undefined;
}
