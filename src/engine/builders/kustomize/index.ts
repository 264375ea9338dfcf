import { defineRule } from '../../model/finding.ts';
import { joinPath, shownFolder } from '../../model/paths.ts';
import type { Build } from '../../report.ts';
import type { Builder } from '../builder.ts';
import { layoutOf } from '../plain/layout.ts';
import { buildFolder } from './build.ts';
import { kustomizeReleases } from './core/releases.ts';
import { detection } from './detect.ts';
import { inputsOfFolders } from './inputs.ts';
import { kustomizationsOf } from './load/roots.ts';

const severalRoots = defineRule(
  'kustomize-several-roots',
  'info',
  'The files hold several kustomizations that could be built.',
  'Choose one with `--kustomize-root`, or take all with `--all-builds`.',
);

function buildOf(path: string): Build {
  const folder = shownFolder(path);
  return { id: folder, builder: detection.id, folder, settings: { kustomizeRoot: folder } };
}

export const builder: Builder = {
  ...detection,
  programs: [
    {
      id: 'kustomize',
      title: 'kustomize',
      about: 'Generators, patches and replacements edit the manifests first.',
      releases: kustomizeReleases,
    },
  ],
  find(context) {
    const { roots, folders } = kustomizationsOf(context);
    // Kustomizations that only include one another have no root, and the build names their cycle.
    return (roots.length > 0 ? roots : folders.slice(0, 1)).map(buildOf);
  },
  chosen(context) {
    const root = context.settings.kustomizeRoot;
    if (root === undefined || kustomizationsOf(context).folders.length === 0) return undefined;
    // Any root that is no plain build's name is taken, so as to say that it has no kustomization.
    return layoutOf(context).named(joinPath('', root)) ? undefined : buildOf(joinPath('', root));
  },
  noteChoice: (summary) =>
    severalRoots({ at: undefined, summary, remedy: 'Choose the kustomize root to build another.' }),
  inputs: ({ folder }, context) => inputsOfFolders(context, [joinPath('', folder)]),
  allInputs: (context) => inputsOfFolders(context, kustomizationsOf(context).folders),
  owns(context) {
    const kustomizations = kustomizationsOf(context);
    return (path) => kustomizations.cover(path);
  },
  build: ({ folder }, context, present) =>
    buildFolder(context, joinPath('', folder), { present, pasted: kustomizationsOf(context).pasted }),
};
