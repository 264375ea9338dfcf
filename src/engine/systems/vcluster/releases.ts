import { ReleaseLine } from '../../model/release.ts';

const note = 'read from source, not recorded';

export const vclusterReleases = new ReleaseLine('vcluster', [
  { version: '0.36.1' },
  { version: '0.21.0', note },
  { version: '0.15.0' },
  { version: '0.4.5', note },
  { version: '0.4.3', note },
]);
