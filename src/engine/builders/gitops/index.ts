import { joinPath, shownFolder } from '../../model/paths.ts';
import type { Build } from '../../report.ts';
import type { Builder } from '../builder.ts';
import { buildCluster } from './build.ts';
import { OWN_CLUSTER, rivalClusters } from './clusters.ts';
import { detection } from './detect.ts';
import { inputsOfChain, surveyOf } from './find-entries.ts';
import { fluxReleases } from './flux/releases.ts';
import { chainsOf, chosenChain, ownedFiles } from './ownership.ts';

function buildOf(path: string, destination?: string): Build {
  const folder = shownFolder(path);
  const settings = { kustomizeRoot: folder, ...(destination && { destination }) };
  return { id: destination ? `${folder}@${destination}` : folder, builder: detection.id, folder, settings };
}

export const builder: Builder = {
  ...detection,
  programs: [
    {
      id: 'flux',
      title: 'Flux',
      about: 'Kustomizations and HelmReleases build further folders and charts, and substitute ${VAR}.',
      releases: fluxReleases,
      evidence: { readFrom: 'kustomize-controller 1.9.4 and helm-controller 1.6.3' },
    },
    {
      id: 'argo-cd',
      title: 'Argo CD',
      about: 'Applications and ApplicationSets build further folders and charts, with parameters of their own.',
      evidence: { readFrom: 'Argo CD 3.5.1' },
    },
  ],
  find: (context) =>
    surveyOf(context).entries.flatMap(({ folder, chain }) => {
      const clusters = rivalClusters(chain);
      return clusters.length > 0
        ? clusters.map((cluster) => buildOf(folder, cluster || OWN_CLUSTER))
        : [buildOf(folder)];
    }),
  chosen(context) {
    const { kustomizeRoot = '', destination } = context.settings;
    return chosenChain(context) && buildOf(joinPath('', kustomizeRoot), destination);
  },
  inputs: ({ folder }, context) => inputsOfChain(surveyOf(context).chain(joinPath('', folder))),
  allInputs: (context) => chainsOf(context).flatMap(inputsOfChain),
  owns: ownedFiles,
  build: ({ folder }, context, present) => buildCluster(joinPath('', folder), context, present),
};
