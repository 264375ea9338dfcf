import { derived } from '../../model/caches.ts';
import { folderOf, joinPath } from '../../model/paths.ts';
import type { BuildContext } from '../builder.ts';
import { kustomizationsOf } from '../kustomize/api.ts';
import type { Chain } from './chain.ts';
import { deployerFilesOf } from './deployer-files.ts';
import { foldersBuiltBy, inputsOfChain, isBelowAny, surveyOf } from './find-entries.ts';

const MANIFEST_NAME = /\.(?:ya?ml|json)$/;
const WORKLOAD = /\bcontainers"?:/;
/** Other tools' files, such as a Talos or a CI config, and templates of manifests, have none or a broken one. */
const OBJECT_KIND =
  /^\uFEFF?(?: {0,4}"kind"|kind): *["']?(?:ConfigMap|Secret|Service|LimitRange|List|\w+Repository|\w+Secret)\b/m;

/** The chain of the folder that the settings name, where that is for Flux or Argo CD to build. */
export function chosenChain(context: BuildContext): Chain | undefined {
  const { settings, files } = context;
  if (settings.kustomizeRoot === undefined || settings.helmArgs || deployerFilesOf(files).paths.length === 0)
    return undefined;
  const folder = joinPath('', settings.kustomizeRoot);
  if (!files.folders.has(folder)) return undefined;
  const survey = surveyOf(context);
  const chain = survey.chain(folder);
  const isEntry = chain.links.length > 1 || survey.entries.some((entry) => entry.folder === folder);
  return isEntry || !kustomizationsOf(context).byFolder.has(folder) ? chain : undefined;
}

export function chainsOf(context: BuildContext): Chain[] {
  const chosen = chosenChain(context);
  return [...new Set([...(chosen ? [chosen] : []), ...surveyOf(context).entries.map(({ chain }) => chain)])];
}

interface Ownership {
  owns(path: string): boolean;
  /** The files with workloads that nothing deploys. */
  readonly undeployed: readonly string[];
}

const ownershipOf = derived((context: BuildContext): Ownership => {
  const { files } = context.files;
  const chains = chainsOf(context);
  const read = new Set(chains.flatMap((chain) => inputsOfChain(chain).map(({ path }) => path)));
  const built = new Set(chains.flatMap((chain) => [...foldersBuiltBy(chain)]));
  const deployers = new Set(chains.length > 0 ? deployerFilesOf(context.files).paths : []);
  const isPart = (path: string): boolean => read.has(path) || deployers.has(path) || isBelowAny(path, built);
  if (built.size === 0) return { owns: isPart, undeployed: [] };
  const kustomizations = kustomizationsOf(context);
  const others = [...files].filter(
    ([path]) => MANIFEST_NAME.test(path) && folderOf(path) !== '' && !isPart(path) && !kustomizations.cover(path),
  );
  const undeployed = others.filter(
    ([path, { text }]) => WORKLOAD.test(text) && /^kind:/m.test(text) && !path.includes('/templates/'),
  );
  const idle = new Set(undeployed.map(([path]) => folderOf(path)));
  const foreign = new Set(
    others.flatMap(([path, { text }]) =>
      idle.has(folderOf(path)) || !OBJECT_KIND.test(text) || text.includes('{{') ? path : [],
    ),
  );
  const isOther = (path: string): boolean =>
    !MANIFEST_NAME.test(path) && (folderOf(path) !== '' || !/\bkind"?:/.test(files.get(path)?.text ?? ''));
  return {
    owns: (path) => isPart(path) || foreign.has(path) || isOther(path),
    undeployed: undeployed.map(([, { name }]) => name),
  };
});

/**
 * In a repository that deploys its own folders, a workload that no chain leads to does not run. What stays outside are
 * the files at the top, and ConfigMaps, Secrets and their like: those stand for what the cluster already holds.
 */
export const ownedFiles = (context: BuildContext): ((path: string) => boolean) => ownershipOf(context).owns;

export const undeployedFiles = (context: BuildContext): readonly string[] => ownershipOf(context).undeployed;
