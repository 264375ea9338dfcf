import type { Finding } from '../../model/finding.ts';
import { placeText } from '../../model/origin.ts';
import type { Container, KustomizeSummary } from '../../report.ts';
import { type Build, withoutRepeats } from './build.ts';
import { patchFindings } from './patch-findings.ts';
import { Renames } from './rename-findings.ts';
import { addTo } from './resources.ts';
import { survey } from './survey.ts';
import { VarFates } from './var-fates.ts';

/** Ties each remark on an env file to the variables that its line sets. A value that none gets is only worth a note. */
function envFindings({ envNotes }: Build, containers: readonly Container[]): Finding[] {
  const lines = new Set(envNotes.map(({ finding }) => placeText(finding)));
  const users = new Map<string, Set<{ id: string; variable: string }>>();
  for (const { id, ownEnv } of lines.size > 0 ? containers : []) {
    for (const { name, winner } of ownEnv) {
      if (lines.has(placeText(winner))) addTo(users, placeText(winner), { id, variable: name });
    }
  }
  return envNotes.map(({ finding, isAboutValue }) => {
    const reached = [...(users.get(placeText(finding)) ?? [])];
    if (reached.length === 0) return isAboutValue ? { ...finding, severity: 'info' } : finding;
    return { ...finding, variable: reached[0]?.variable, containers: [...new Set(reached.map(({ id }) => id))] };
  });
}

/** What can be said of a build only once the kubelet has run: the fate of each `$(NAME)`, and the traps that it fell into. */
export function summarizeBuild(
  build: Build,
  containers: readonly Container[],
): { summary: KustomizeSummary; findings: readonly Finding[] } {
  const sightings = survey(build, containers);
  const renames = new Renames(build);
  const fates = new VarFates(build);
  for (const sighting of sightings) fates.add(sighting);
  const findings = [
    ...envFindings(build, containers),
    ...sightings.flatMap((sighting) => [...patchFindings(sighting), ...renames.referenceFindings(sighting)]),
    ...containers.flatMap((container) => renames.serviceFindings(container)),
    ...fates.findings,
  ];
  return { summary: { ...build.summary, references: fates.references }, findings: withoutRepeats(findings) };
}
