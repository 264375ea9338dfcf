import { derived } from '../../../model/caches.ts';
import type { Caveat } from '../../../model/caveat.ts';
import type { Finding } from '../../../model/finding.ts';
import { placeText } from '../../../model/origin.ts';
import { shownFolder } from '../../../model/paths.ts';
import { byText } from '../../../model/prose.ts';
import type { Container } from '../../../report.ts';
import type { BuildSummary } from '../../builder.ts';
import { addTo } from '../core/resources.ts';
import { type Kustomizations, kustomizationsOf } from '../load/roots.ts';
import type { Outcome } from './outcome.ts';
import { patchFindings } from './patch-findings.ts';
import { Renames } from './rename-findings.ts';
import { survey } from './survey.ts';
import { VarFates } from './var-fates.ts';

/** A base that is included twice would say all that it has to say twice. */
export const withoutRepeats = <Said extends Caveat>(said: readonly Said[]): Said[] => [
  ...new Map(said.map((each) => [`${each.file}:${each.line}:${each.containers}:${each.message}`, each])).values(),
];

const foldersOf = derived(({ roots, folders }: Kustomizations) => ({
  roots: roots.map(shownFolder),
  folders: folders.map(shownFolder),
}));

/** Ties each remark on an env file to the variables that its line sets. A value that none gets is only worth a note. */
function envFindings({ run }: Outcome, containers: readonly Container[]): Finding[] {
  const envNotes = [...run.envNotes.values()];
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
export function summarizeBuild(build: Outcome, containers: readonly Container[]): BuildSummary {
  const occurrences = survey(build, containers);
  const renames = new Renames(build);
  const fates = new VarFates(build);
  for (const occurrence of occurrences) fates.add(occurrence);
  const findings = [
    ...envFindings(build, containers),
    ...occurrences.flatMap((occurrence) => [...patchFindings(occurrence), ...renames.referenceFindings(occurrence)]),
    ...containers.flatMap((container) => renames.serviceFindings(container)),
    ...fates.findings,
  ];
  const { run, folder, gathered } = build;
  const kustomize = {
    ...foldersOf(kustomizationsOf(run.context)),
    root: shownFolder(folder),
    failed: !gathered,
    missing: [...run.missing],
    files: [...run.filesRead].sort(byText),
    bareKeys: [...run.bareKeys],
    references: fates.references,
  };
  const charts = run.charts.map((chart) => chart.summarize(containers));
  return {
    report: {
      kustomize,
      ...(charts.length > 0 && { helm: { releases: charts.map(({ release }) => release) } }),
      ...(run.releases.length > 0 && { gitops: { deployers: [], releases: run.releases } }),
    },
    findings: withoutRepeats([...findings, ...charts.flatMap((chart) => chart.findings)]),
  };
}
