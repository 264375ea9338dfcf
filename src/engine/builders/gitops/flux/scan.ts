import { folderOf, relativePath } from '../../../model/paths.ts';
import type { Tree } from '../tree.ts';

/** What source-controller leaves out of every artifact, as far as it is YAML. */
const LEFT_OUT =
  /(?:^|\/)(?:\.git(?:hub)?\/|\.circleci\/|(?:\.(?:travis|gitlab-ci|drone|goreleaser)\.yml|appveyor\.yml|cloudbuild\.yaml|codeship-(?:services|steps)\.yml|\.(?:sops|flux)\.yaml)$)/;

/** The `resources` that Flux makes up for a folder: each YAML file below it, and each subfolder with a kustomization as one. */
export function scanFolder(tree: Tree, folder: string, isIgnored?: (path: string) => boolean): string[] {
  const wholes = new Map<string, string | undefined>([[folder, undefined]]);
  const wholeAround = (inner: string): string | undefined => {
    if (!wholes.has(inner))
      wholes.set(inner, wholeAround(folderOf(inner)) ?? (tree.hasKustomization(inner) ? inner : undefined));
    return wholes.get(inner);
  };
  const paths = tree.list(folder).filter((path) => !LEFT_OUT.test(relativePath(folder, path)) && !isIgnored?.(path));
  return [...new Set(paths.flatMap((path) => wholeAround(folderOf(path)) ?? (/\.ya?ml$/.test(path) ? path : [])))];
}
