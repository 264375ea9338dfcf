import type { Deployer } from '../../gitops-report.ts';
import type { Caveat } from '../../model/caveat.ts';
import type { Finding } from '../../model/finding.ts';
import { at, textAt } from '../../model/node.ts';
import { headOriginOf, type Origin } from '../../model/origin.ts';
import { joinPath, shownFolder } from '../../model/paths.ts';
import { byText } from '../../model/prose.ts';
import type { Container, KustomizeSummary } from '../../report.ts';
import type { BuildContext, BuildSummary } from '../builder.ts';
import { kustomizationsOf } from '../kustomize/api.ts';
import type { Link } from './chain.ts';
import type { Deployment } from './deployment.ts';
import { inputsOfChain } from './find-entries.ts';
import { unsubstitutedFinding } from './flux/unsubstituted.ts';
import { isSameList, type Outcome } from './step.ts';

/** The containers of each deployer's own objects, by its id. */
function containersByLink({ objects }: Deployment, containers: readonly Container[]): Map<string, Container[]> {
  const owners = new Map<string, string | undefined>();
  for (const { manifest, namespace, name, by } of objects) {
    const { node } = manifest;
    owners.set(`${namespace}/${textAt(node, 'kind')}/${name || textAt(node, 'metadata', 'generateName')}`, by);
  }
  const groups = new Map<string, Container[]>();
  for (const container of containers) {
    const id = owners.get(`${container.namespace}/${container.kind}/${container.workload}`);
    if (id && !groups.get(id)?.push(container)) groups.set(id, [container]);
  }
  return groups;
}

/** What kustomize and Helm say of an outcome's containers, worked out again only when those have changed. */
function summariesOf(
  outcome: Outcome,
  containers: readonly Container[],
  { caches }: BuildContext,
): readonly BuildSummary[] {
  return caches.recent<{ containers: readonly Container[]; all: BuildSummary[] }>(summariesOf, outcome).get(
    (known) => isSameList(known.containers, containers),
    () => ({ containers, all: outcome.summaries.map((summarize) => summarize(containers)) }),
  ).all;
}

function placeOfLink({ subject, outcome }: Link, { files }: BuildContext): Origin | undefined {
  if (subject.kind !== 'Folder') return headOriginOf(at(subject.node, 'metadata', 'name'));
  const file = outcome.inputs.map(({ path }) => files.files.get(path)).find((each) => each !== undefined);
  return file && { file: file.name, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

function caveatsOf({ subject, outcome }: Link, ids: () => readonly string[], place: Origin | undefined): Caveat[] {
  const own = outcome.caveats.map((caveat) =>
    caveat.containers || subject.kind === 'Folder' ? caveat : { ...caveat, containers: ids() },
  );
  if (outcome.state !== 'failed' || outcome.manifests.length > 0) return own;
  const message = `${subject.kind === 'Folder' ? 'The build of' : subject.kind} ${subject.name} fails, so what it would deploy is not shown.`;
  return [...own, { ...place, message, containers: [] }];
}

/** All kustomize builds of the chain as one. */
function kustomizeSummary(
  deployment: Deployment,
  parts: readonly KustomizeSummary[],
  context: BuildContext,
): KustomizeSummary {
  const { roots, folders } = kustomizationsOf(context);
  const [entry] = deployment.links;
  const files = inputsOfChain(deployment.chain).flatMap(({ path }) => context.files.files.get(path)?.name ?? []);
  return {
    roots: roots.map(shownFolder),
    folders: folders.map(shownFolder),
    root: entry?.subject.name ?? '.',
    failed: entry?.outcome.state === 'failed',
    missing: [...new Set(parts.flatMap(({ missing }) => missing))],
    files: [...new Set(files)].sort(byText),
    bareKeys: [...new Set(parts.flatMap(({ bareKeys }) => bareKeys))],
    references: parts.flatMap(({ references }) => references),
  };
}

function literalFindings(
  deployment: Deployment,
  own: ReadonlyMap<string, readonly Container[]>,
  { files }: BuildContext,
): Finding[] {
  const known = new Set(deployment.links.flatMap(({ outcome }) => [...(outcome.variables ?? [])]));
  const lineOf = (file: string, line: number): string =>
    files.files.get(joinPath('', file))?.text.split('\n', line).at(-1) ?? '';
  return deployment.links.flatMap(({ subject, outcome }) => {
    const links = deployment.chainOf(subject.id);
    if (subject.unsent || outcome.stoppedBy || !links.some((link) => link.subject.kind === 'Kustomization')) return [];
    const inValues = outcome.releases.flatMap(({ values }) =>
      values.flatMap((row) => unsubstitutedFinding(row, links, known, lineOf) ?? []),
    );
    const inContainers = (own.get(subject.id) ?? []).flatMap(({ id, ownEnv }) =>
      ownEnv
        .flatMap((row) => unsubstitutedFinding(row, links, known, lineOf) ?? [])
        .map((finding) => ({ ...finding, containers: [id] })),
    );
    // Values are full of templates and scripts for other programs.
    return [...inValues.filter(({ severity }) => severity !== 'info'), ...inContainers];
  });
}

/** Ties each deployer, finding and caveat to its containers. */
export function summarize(
  deployment: Deployment,
  containers: readonly Container[],
  context: BuildContext,
): BuildSummary {
  const own = containersByLink(deployment, containers);
  const idsOf = ({ subject }: Link): string[] => (own.get(subject.id) ?? []).map(({ id }) => id);
  const parts = deployment.links.map((link) => {
    const { subject, outcome } = link;
    const { id, kind, name, namespace } = subject;
    const [place, ids] = [placeOfLink(link, context), idsOf(link)];
    const summaries = summariesOf(outcome, own.get(id) ?? [], context);
    // A chart's lines are shared by all its releases, so a place does not tell the containers.
    const isTied = outcome.releases.length > 0 && kind !== 'Folder';
    const findings = [...outcome.findings, ...summaries.flatMap((each) => each.findings)].map((finding) =>
      finding.containers || !isTied || ids.length === 0 ? finding : { ...finding, containers: ids },
    );
    const { detail, state } = outcome;
    const deployer: Deployer = {
      ...place,
      id,
      kind,
      name,
      namespace,
      detail,
      parent: deployment.parentOf(id),
      state,
      containers: ids,
    };
    const inner = summaries.flatMap(({ report }) => report.gitops?.releases ?? []);
    return {
      deployer,
      // What is never applied has faults that only follow from that.
      findings: subject.unsent ? [] : findings,
      caveats: caveatsOf(link, () => deployment.linksFrom(link).flatMap(idsOf), place),
      reports: summaries.map(({ report }) => report),
      releases: [
        ...outcome.releases,
        ...inner.map((release) => ({ ...release, id: `${id}#${release.id}`, deployer: id })),
      ],
    };
  });
  const reports = parts.flatMap((part) => part.reports);
  const [kustomize, helm] = [
    reports.flatMap((each) => each.kustomize ?? []),
    reports.flatMap((each) => each.helm?.releases ?? []),
  ];
  return {
    findings: [...parts.flatMap(({ findings }) => findings), ...literalFindings(deployment, own, context)],
    caveats: parts.flatMap(({ caveats }) => caveats),
    report: {
      gitops: { deployers: parts.map(({ deployer }) => deployer), releases: parts.flatMap(({ releases }) => releases) },
      ...(kustomize.length > 0 && { kustomize: kustomizeSummary(deployment, kustomize, context) }),
      ...(helm.length > 0 && { helm: { releases: helm } }),
    },
  };
}
