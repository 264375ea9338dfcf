import { looksSecret } from '../model/secrecy.ts';
import type { Offer } from './ledger.ts';

/** A Service's address and the downward API are no secrets, whatever the variable is called. */
export function isSecret(name: string, offer: Offer): true | undefined {
  if (offer.secret) return true;
  const isPublic = offer.holder?.kind === 'Service' || offer.isDownward || offer.defeat?.fate === 'skipped';
  return (!isPublic && looksSecret(name)) || undefined;
}
