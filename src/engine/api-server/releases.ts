import { defineRule } from '../model/finding.ts';
import { ReleaseLine } from '../model/release.ts';

export const kubernetesReleases = new ReleaseLine(
  'kubernetes',
  [
    { version: '1.35', note: 'read from source, not recorded' },
    ...['1.34', '1.33', '1.32', '1.31', '1.30', '1.29'].map((version) => ({ version })),
    ...['1.28', '1.27', '1.24', '1.15'].map((version) => ({ version, note: 'read from source, not recorded' })),
  ],
  '1.34',
);

export const releaseDiffers = defineRule(
  'release-differs',
  'warning',
  'The result would be another one in a different release of Kubernetes or of an operator.',
);
