import type { Caveat } from '../../model/caveat.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import type { Manifest } from '../../model/manifest.ts';
import { placeOf } from '../../model/origin.ts';
import { listed } from '../../model/prose.ts';
import type { BuildContext, BuildResult } from '../builder.ts';
import { type Chain, followChain } from './chain.ts';
import { doClustersClash, OWN_CLUSTER, rivalClusters } from './clusters.ts';
import { Deployment } from './deployment.ts';
import { undeployedFiles } from './ownership.ts';
import { summarize } from './summary.ts';

const topGuessed = defineRule(
  'gitops-repository-top',
  'info',
  'The top of the files is not the top of the repository.',
  'Check that whyenv took the right folder for the top, or give it the whole repository.',
);
const notDeployed = defineRule(
  'gitops-not-deployed',
  'info',
  'A file holds a workload, and no Flux or Argo CD object deploys it.',
  'List the file in a folder or a kustomization that is deployed, or delete it.',
);

const OWN_TYPE = /\.fluxcd\.io$|^App(?:lication|licationSet|Project)\.argoproj\.io$/;

/** The one cluster to show, where not all can be, with what there is to say about the others. */
function chooseCluster(chain: Chain, { settings }: BuildContext): { cluster?: string; caveats: Caveat[] } {
  const rivals = rivalClusters(chain).map((cluster) => cluster || OWN_CLUSTER);
  const all = [...new Set([...rivals, ...chain.links.map(({ outcome }) => outcome.cluster || OWN_CLUSTER)])];
  const { destination = doClustersClash(chain) ? all[0] : undefined } = settings;
  const remedy = 'Choose one with the setting destination.';
  if (destination === undefined) {
    const message = `The clusters ${listed(rivals)} are shown as one, so a container may see another cluster’s objects. ${remedy}`;
    return { caveats: rivals.length > 0 ? [{ message }] : [] };
  }
  const cluster = destination === OWN_CLUSTER ? '' : destination;
  if (settings.destination !== undefined && all.includes(destination)) return { cluster, caveats: [] };
  const message = `Only the cluster ${destination} is shown, and the files deploy to ${listed(all)}. ${remedy}`;
  return { cluster, caveats: [{ message, containers: [] }] };
}

function repositoryNotes({ repository: { url, top, part, rivals } }: Chain): {
  findings: Finding[];
  caveats: Caveat[];
} {
  const where = top
    ? `${top} is taken to be the top of the repository`
    : `The files are taken to be the folder ${part} of the repository`;
  const findings =
    top || part ? [topGuessed({ at: undefined, summary: `${where}, since the paths of its objects fit that.` })] : [];
  const message = `The files are taken to be ${url}, though they also have folders that ${listed(rivals)} is asked for. The setting repository says which they are.`;
  return { findings, caveats: rivals.length > 0 ? [{ message }] : [] };
}

function undeployedFindings(context: BuildContext): Finding[] {
  const files = undeployedFiles(context);
  const summary = `No Flux or Argo CD object deploys ${listed(files)}, so the workloads there are left out.`;
  return files.slice(0, 1).map((file) => notDeployed({ at: placeOf({ file, line: 1 }), summary }));
}

/** Everything that an entry folder leads to. */
export function buildCluster(folder: string, context: BuildContext, present: readonly Manifest[]): BuildResult {
  const chain = followChain(folder, context, present);
  const { cluster, caveats } = chooseCluster(chain, context);
  const deployment = new Deployment(chain, cluster);
  const notes = repositoryNotes(chain);
  return {
    manifests: deployment.manifests(),
    findings: [...chain.findings, ...notes.findings, ...deployment.repeatFindings(), ...undeployedFindings(context)],
    caveats: [...caveats, ...notes.caveats],
    failed: chain.links[0]?.outcome.state === 'failed',
    systems: [...new Set(deployment.links.flatMap(({ outcome }) => [...outcome.systems]))],
    types: [...new Set(deployment.objects.map(({ type }) => type))].filter((type) => OWN_TYPE.test(type)),
    summarize: (containers) => summarize(deployment, containers, context),
  };
}
