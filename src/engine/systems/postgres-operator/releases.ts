import { ReleaseLine } from '../../model/release.ts';

const note = 'read from source, not recorded';

export const postgresReleases = new ReleaseLine('postgresOperator', [
  { version: '2.0.1' },
  { version: '1.15.0' },
  { version: '1.14.0', note },
  { version: '1.13.0' },
  ...['1.12.0', '1.11.0'].map((version) => ({ version, note })),
  ...['1.10.1', '1.9.0', '1.8.2', '1.8.1', '1.8.0'].map((version) => ({ version })),
]);
