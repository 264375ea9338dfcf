import { derived } from '../../model/caches.ts';
import { HELM_RELEASE, isDeployerType, KUSTOMIZATION } from '../../model/deployer-types.ts';
import type { FileSet } from '../../model/file-set.ts';
import { textAt } from '../../model/node.ts';
import { baseName, folderOf, isWithin, joinPath } from '../../model/paths.ts';
import { byText } from '../../model/prose.ts';
import { readManifests } from '../../read/read-manifests.ts';
import type { BuildContext } from '../builder.ts';
import { inputsOfFolders, kustomizationsOf } from '../kustomize/api.ts';
import { type Chain, followChain, settingsKey } from './chain.ts';
import { deployerFilesOf } from './deployer-files.ts';
import { pathsNamedIn } from './entry.ts';
import { typeOfNode } from './objects.ts';

/** A folder that may be an entry. */
interface Candidate {
  readonly folder: string;
  /** A chain that reads all of these has the folder as one of its parts. */
  readonly marks: string[];
  /** False where it holds HelmReleases alone. */
  leadsOn: boolean;
}

export interface Entry {
  readonly folder: string;
  readonly chain: Chain;
}

function chartAbove(path: string, { files }: FileSet): string | undefined {
  let chart: string | undefined;
  for (let folder = path; folder !== ''; folder = folderOf(folder)) {
    if (baseName(folder) === 'templates' && files.has(joinPath(folder, '../Chart.yaml'))) chart = folderOf(folder);
  }
  return chart;
}

/** The cluster's folder, for a file that no kustomization lists. */
const clusterFolderOf = (path: string): string =>
  /^(.*?)\/flux-system\/gotk-[^/]*$/.exec(path)?.[1] ??
  /^(?:.*\/)?clusters\/[^/]+(?=\/)/.exec(path)?.[0] ??
  folderOf(path);

function candidatesOf(context: BuildContext): Candidate[] {
  const { files, caches } = context;
  const candidates = new Map<string, Candidate>();
  const add = (folder: string, mark: string, leadsOn: boolean): void => {
    const candidate = candidates.get(folder) ?? { folder, marks: [], leadsOn };
    candidates.set(folder, candidate);
    candidate.marks.push(mark);
    candidate.leadsOn ||= leadsOn;
  };
  const kustomizations = kustomizationsOf(context);
  const rootsByFile = new Map<string, string[]>();
  for (const root of kustomizations.roots) {
    for (const { path } of inputsOfFolders(context, [root]))
      if (!rootsByFile.get(path)?.push(root)) rootsByFile.set(path, [root]);
  }
  for (const path of deployerFilesOf(files).paths) {
    const { name = '', text = '' } = files.files.get(path) ?? {};
    const chart = chartAbove(path, files);
    if (chart !== undefined) add(chart, joinPath(chart, 'Chart.yaml'), true);
    const { manifests, findings } = readManifests(name, text, true, caches);
    const types = manifests.map(({ node }) => typeOfNode(node)).filter(isDeployerType);
    const isBroken = findings.some(({ rule }) => rule === 'yaml-syntax');
    if (chart !== undefined || (types.length === 0 && !isBroken)) continue;
    const leadsOn = isBroken || types.some((type) => type !== HELM_RELEASE);
    const own = manifests
      .filter(({ node }) => typeOfNode(node) === KUSTOMIZATION && textAt(node, 'metadata', 'name') === 'flux-system')
      .map(({ node }) => joinPath('', textAt(node, 'spec', 'path') ?? ''))
      .find((folder) => isWithin(path, folder));
    const roots = rootsByFile.get(path) ?? [];
    if (own !== undefined) add(own, path, true);
    else if (roots.length === 0 && !kustomizations.cover(path)) add(clusterFolderOf(path), path, leadsOn);
    // A file beside a kustomization that does not list it is applied by nothing; one in a subfolder may be by hand.
    else if (roots.length === 0 && !kustomizations.byFolder.has(folderOf(path))) add(folderOf(path), path, leadsOn);
    else for (const root of roots) add(root, kustomizations.byFolder.get(root)?.[0] ?? '', leadsOn);
  }
  return [...candidates.values()];
}

/** The likeliest first, since a candidate that an earlier chain takes in need not be followed. */
function ranked(candidates: readonly Candidate[], { files }: BuildContext): Candidate[] {
  const named = new Map<string, string[]>();
  for (const file of deployerFilesOf(files).paths) {
    for (const path of pathsNamedIn(files.files.get(file)?.text ?? ''))
      if (!named.get(path)?.push(file)) named.set(path, [file]);
  }
  const isNamed = (folder: string, own = folder): boolean =>
    folder !== '' && (named.get(folder)?.some((file) => !isWithin(file, own)) || isNamed(folderOf(folder), own));
  const rankOf = ({ folder, leadsOn }: Candidate): number =>
    Number(isNamed(folder)) * 2000 + Number(!leadsOn) * 1000 + folder.split('/').filter(Boolean).length;
  return candidates.toSorted((a, b) => rankOf(a) - rankOf(b) || byText(a.folder, b.folder));
}

export const inputsOfChain = derived(({ links }: Chain) => links.flatMap(({ outcome }) => outcome.inputs));

const pathsReadBy = derived((chain: Chain) => new Set(inputsOfChain(chain).map(({ path }) => path)));

/** The folders that a chain's deployers build. What lies in one of them unread is switched off, and no cluster. */
export const foldersBuiltBy = derived(({ links }: Chain): ReadonlySet<string> => {
  const inputs = links.slice(1).flatMap(({ outcome }) => outcome.inputs);
  return new Set(inputs.flatMap(({ path, role }) => (path && (role === 'build' || role === 'folder') ? [path] : [])));
});

export const isBelowAny = (path: string, folders: ReadonlySet<string>): boolean =>
  path !== '' && (folders.has(path) || isBelowAny(folderOf(path), folders));

const takesIn = (chain: Chain, { marks }: Candidate): boolean => marks.every((mark) => pathsReadBy(chain).has(mark));

/** The chains of one scenario, each followed once. */
export class Survey {
  readonly #context: BuildContext;
  readonly #chains = new Map<string, Chain>();
  #entries: readonly Entry[] | undefined;

  constructor(context: BuildContext) {
    this.#context = context;
  }

  chain(folder: string): Chain {
    const chain = this.#chains.get(folder) ?? followChain(folder, this.#context);
    this.#chains.set(folder, chain);
    return chain;
  }

  /** The folders that lead to a deployer and that no other's chain takes in. */
  get entries(): readonly Entry[] {
    this.#entries ??= this.#findEntries();
    return this.#entries;
  }

  #findEntries(): Entry[] {
    if (deployerFilesOf(this.#context.files).paths.length === 0) return [];
    let found: (Entry & Candidate)[] = [];
    for (const candidate of ranked(candidatesOf(this.#context), this.#context)) {
      const isPart = ({ chain }: Entry): boolean =>
        takesIn(chain, candidate) || isBelowAny(candidate.folder, foldersBuiltBy(chain));
      if (found.some(isPart)) continue;
      const chain = this.chain(candidate.folder);
      const isBroken = chain.links[0]?.outcome.findings.some(({ severity }) => severity === 'error');
      if (chain.links.length === 1 && (!isBroken || candidate.marks.some((mark) => mark.endsWith('Chart.yaml'))))
        continue;
      found = [...found.filter((earlier) => !takesIn(chain, earlier)), { ...candidate, chain }];
    }
    return found.map(({ folder, chain }) => ({ folder, chain }));
  }
}

export function surveyOf(context: BuildContext): Survey {
  const key = settingsKey(context.settings);
  return context.caches.recent<{ key: string; survey: Survey }>(Survey, context.files).get(
    (known) => known.key === key,
    () => ({ key, survey: new Survey(context) }),
  ).survey;
}
