import { ReleaseLine } from '../../model/release.ts';

const note = 'read from source, not recorded';

export const olmReleases = new ReleaseLine('olm', [
  { version: '0.46.0' },
  ...['0.28.0', '0.27.0'].map((version) => ({ version })),
  { version: '0.26.0', note },
  ...['0.18.0', '0.17.0', '0.15.1'].map((version) => ({ version })),
  ...['0.14.2', '0.13.0', '0.11.0', '0.10.1'].map((version) => ({ version, note })),
]);
