import { at, type Node, type Scalar, scalarAt, textAt } from '../../model/node.ts';
import { folderOf, isWithin, joinPath, relativePath } from '../../model/paths.ts';
import type { BuildContext } from '../builder.ts';
import { shownUrl } from '../releases/remote-chart.ts';
import { globFolder } from './glob.ts';
import type { ObjectIndex, Placed } from './objects.ts';

/** What `flux bootstrap` calls the source of the repository that it sets up. */
const BOOTSTRAP = 'flux-system';
const MAIN_REVISIONS = /^(?:|HEAD|(?:refs\/heads\/)?(?:main|master))$/;
/** What looks like a tag, a range of versions or a commit. */
const PINNED_REVISIONS = /^(?:refs\/tags\/|[=<>~^*]|v\d|[\da-f]{7,64}$)|\d\.[\dx*]/;

export const sourceType = (kind: string): string => `${kind}.source.toolkit.fluxcd.io`;

/** Which of the repositories that the objects name is the one that the files come from. */
export interface Repository {
  /** As `normalizedUrl` gives it. */
  readonly url?: string;
  /** The Flux source that stands for it: `GitRepository/flux-system/flux-system`. */
  readonly source?: string;
  /** The revision that the `repository` setting gives after `#`. */
  readonly revision?: string;
  /** The branch to which `flux bootstrap` wrote these files. */
  readonly bootstrapBranch?: string;
  /** The folder among the files that is the repository's top. */
  readonly top: string;
  /** The folder of the repository that is the top of the files, where they are only a part of it. */
  readonly part: string;
  /** The URLs that fit the files as well as `url` does. */
  readonly rivals: readonly string[];
}

export const UNKNOWN_REPOSITORY: Repository = { top: '', part: '', rivals: [] };

/** The same text for the https, ssh and scp forms of one repository. */
export const normalizedUrl = (url: string): string =>
  shownUrl(url.trim().toLowerCase())
    .replace(/^[a-z+]+:\/\/([^/:]+)(?::\d+(?=\/))?/, '$1')
    .replace(/^[^/@]+@/, '')
    .replace(':', '/')
    .replace(/(?:\.git)?\/?$/, '');

export const pathIn = ({ top, part }: Pick<Repository, 'top' | 'part'>, path: string): string =>
  joinPath(top, relativePath(part, path));

/** False for a tag, a commit, or a side branch that the files are not known to be, since they may well differ from it. */
export function isAtHand({ revision: given, bootstrapBranch }: Repository, revision: string): boolean {
  if (given === undefined) return MAIN_REVISIONS.test(revision) || revision === bootstrapBranch;
  const short = (name: string): string => name.replace(/^refs\/(?:heads|tags)\//, '');
  return short(revision) === short(given) || [revision, given].every((each) => MAIN_REVISIONS.test(each));
}

export function revisionOf(source: Node | undefined): Scalar | undefined {
  const fields = ['commit', 'name', 'semver', 'tag', 'branch'];
  return fields.map((field) => scalarAt(source, 'spec', 'ref', field)).find((each) => each !== undefined);
}

/** One place that names a repository. */
interface Use {
  readonly url?: string;
  readonly source?: string;
  readonly revision?: string;
  readonly paths: readonly string[];
}

function pathsIn(node: Node): string[] {
  const lists = [at(node, 'directories'), at(node, 'files')].flatMap((list) =>
    list?.type === 'list' ? list.items : [],
  );
  const written = [node, ...lists].flatMap((each) => textAt(each, 'path') ?? textAt(each, 'chart') ?? []);
  return written.map((path) => joinPath('', /[*?[{]/.test(path) ? globFolder(path) : path));
}

function* usesIn(node: Node | undefined, parent: Node, owner: Placed, objects: ObjectIndex): Generator<Use> {
  if (!node || node.type === 'scalar') return;
  const [url, kind, name] = ['repoURL', 'kind', 'name'].map((field) => textAt(node, field));
  if (url && !url.includes('{{') && !url.startsWith('oci:') && !at(node, 'chart')) {
    const revision = textAt(node, 'targetRevision') ?? textAt(node, 'revision');
    yield { url: normalizedUrl(url), revision, paths: pathsIn(node) };
  } else if (
    name &&
    (kind === 'GitRepository' || (name === BOOTSTRAP && /^(OCIRepository|Bucket)$/.test(kind ?? '')))
  ) {
    const namespace = textAt(node, 'namespace') ?? owner.namespace;
    const source = objects.get({ cluster: '', type: sourceType(kind ?? ''), namespace, name })?.manifest.node;
    const address = textAt(source, 'spec', 'url');
    const revision = revisionOf(source)?.text;
    const paths = pathsIn(parent);
    yield { url: address && normalizedUrl(address), source: `${kind}/${namespace}/${name}`, revision, paths };
  }
  const children = node.type === 'list' ? node.items.entries() : node.entries;
  for (const [key, child] of children) {
    if (!/^(?:values|helm|elements)$/.test(String(key))) yield* usesIn(child, node, owner, objects);
  }
}

function ancestorsOf(folder: string): string[] {
  return folder === '' ? [''] : [...ancestorsOf(folderOf(folder)), folder];
}

/** Tells from the entry folder's objects: it is the repository of `flux bootstrap`, or the one whose paths are here. */
export function findRepository(objects: ObjectIndex, entry: string, { files, settings }: BuildContext): Repository {
  const uses = objects
    .all()
    .filter(({ type }) => /\.fluxcd\.io$|^Application(?:Set)?\.argoproj\.io$/.test(type))
    .flatMap((owner) => [...usesIn(at(owner.manifest.node, 'spec'), owner.manifest.node, owner, objects)]);
  const groups = new Map<string | undefined, Use[]>();
  for (const use of uses) if (!groups.get(use.url ?? use.source)?.push(use)) groups.set(use.url ?? use.source, [use]);
  const pathsOf = (group: readonly Use[]): string[] => group.flatMap(({ paths }) => paths).filter(Boolean);
  const found = (group: readonly Use[], top: string, part = ''): number =>
    pathsOf(group).filter((path) => isWithin(path, part) && files.folders.has(pathIn({ top, part }, path))).length;
  const holdsAll = (folder: string): boolean => files.below(folder).length === files.files.size;
  const tops = ancestorsOf(entry).filter((folder) => folder === '' || !settings.complete || holdsAll(folder));
  const given = settings.repository && normalizedUrl(settings.repository);
  const ranked = Array.from(groups.values(), (group) => {
    const top = tops.reduce((best, folder) => (found(group, folder) > found(group, best) ? folder : best));
    const isNamed = given
      ? group[0]?.url === given || (!group[0]?.url && group[0]?.source?.endsWith(`/${BOOTSTRAP}`))
      : group.some(({ source }) => source?.endsWith(`/${BOOTSTRAP}`));
    const count = found(group, top);
    return { group, top, count, score: isNamed ? Number.MAX_SAFE_INTEGER : 2 * count - pathsOf(group).length };
  }).sort((a, b) => b.score - a.score);
  const [best] = ranked;
  const isNamed = best?.score === Number.MAX_SAFE_INTEGER;
  // Every repository has a top, so a source that names no other path says nothing about these files.
  const isBlind = best?.group.every(({ paths }) => paths.length > 0 && !paths.some(Boolean)) && !settings.complete;
  if (!best || (!isNamed && (given || isBlind))) return { ...UNKNOWN_REPOSITORY, url: given };
  const { group, top, count } = best;
  const parts = count > 0 || settings.complete ? [] : pathsOf(group).flatMap((path) => ancestorsOf(folderOf(path)));
  const bootstrap = group.find(({ source }) => source?.endsWith(`/${BOOTSTRAP}`));
  const named = bootstrap ?? group[0];
  return {
    url: given ?? named?.url,
    source: named?.source,
    revision: settings.repository?.split('#')[1] || undefined,
    bootstrapBranch: PINNED_REVISIONS.test(bootstrap?.revision ?? '') ? undefined : bootstrap?.revision,
    top,
    part: parts.find((part) => found(group, '', part) > 0) ?? '',
    rivals: ranked.flatMap((each) => (!isNamed && each !== best && each.count > 0 ? (each.group[0]?.url ?? []) : [])),
  };
}
