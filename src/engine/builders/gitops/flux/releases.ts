import { ReleaseLine } from '../../../model/release.ts';

export const fluxReleases = new ReleaseLine('flux', [
  { version: '2.9.0' },
  { version: '2.8.0', note: 'unset variables are empty' },
  { version: '2.7.0', note: 'Helm 3' },
]);
