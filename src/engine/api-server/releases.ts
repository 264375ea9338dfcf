import { defineRule, type Finding } from '../model/finding.ts';
import { headOriginOf, type Span } from '../model/origin.ts';
import { type Change, type OfferedRelease, ReleaseLine, type Releases } from '../model/release.ts';

const read = (version: string): OfferedRelease => ({ version, note: 'read from source, not recorded' });

export const kubernetesReleases = new ReleaseLine(
  'kubernetes',
  [
    read('1.37'),
    ...['1.36.2', '1.36', '1.35.6', '1.35', '1.34.9'].map(read),
    ...['1.34', '1.33', '1.32', '1.31', '1.30', '1.29'].map((version) => ({ version })),
    ...['1.28', '1.27', '1.24', '1.15'].map(read),
  ],
  '1.34',
);

export const releaseDiffers = defineRule(
  'release-differs',
  'warning',
  'The result would be another one in a different release of Kubernetes or of an operator.',
  'Choose the release that your cluster runs, with a flag such as `--kubernetes` or under `settings` in `.whyenv.yaml`.',
);

/** Warns that an answer rests on a recent change, unless the user has said which release the cluster runs. */
export function restsOn(
  change: Change,
  releases: Releases,
  where: Span | undefined,
  summary: string,
  variable?: string,
): Finding[] {
  if (releases.kubernetes !== undefined || !change.in(releases)) return [];
  return [
    releaseDiffers({
      at: headOriginOf(where),
      summary,
      remedy: 'Choose the release that your cluster runs.',
      variable,
    }),
  ];
}
