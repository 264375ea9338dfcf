import { kubernetesReleases } from '../api-server/releases.ts';
import { BUILDERS } from '../builders/index.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { isAtLeast, minorOf, type Releases } from '../model/release.ts';
import { SYSTEMS } from '../systems/index.ts';

const notModelled = defineRule(
  'release-not-modelled',
  'info',
  'A chosen release is newer than any that is modelled.',
  'Read that release’s notes for changes to the environment. whyenv answers as for the newest that it knows.',
);

/** A later patch release goes unmentioned. */
export function newerReleaseFindings(chosen: Releases): Finding[] {
  const programs = BUILDERS.flatMap(({ programs }) => programs);
  return [{ title: 'Kubernetes', releases: kubernetesReleases }, ...programs, ...SYSTEMS].flatMap(
    ({ title, releases }) => {
      const release = releases && chosen[releases.setting];
      if (!release || isAtLeast(minorOf(releases.newest), minorOf(release))) return [];
      return notModelled({
        at: undefined,
        summary: `${title} ${release} is newer than ${releases.newest}, the newest that is modelled. The answers are those of ${releases.newest}, and miss what has changed since.`,
      });
    },
  );
}
