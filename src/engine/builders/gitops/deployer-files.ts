import { derived } from '../../model/caches.ts';
import type { FileSet } from '../../model/file-set.ts';
import { folderOf } from '../../model/paths.ts';
import { mentionsDeployer } from './detect.ts';

export interface DeployerFiles {
  readonly paths: readonly string[];
  /** True where one of them is in the folder or below it. */
  isBelow(folder: string): boolean;
}

/** The files that may hold a deployer. Docs that show one do not count. */
export const deployerFilesOf = derived(({ files }: FileSet): DeployerFiles => {
  const paths = [...files].flatMap(([path, { text }]) =>
    /\.(?:ya?ml|json|txt|tpl)$|(?:^|\/)[^./]*$/i.test(path) && mentionsDeployer(text) ? [path] : [],
  );
  const folders = new Set<string>();
  for (const path of paths)
    for (let above = folderOf(path); !folders.has(above); above = folderOf(above)) folders.add(above);
  return { paths, isBelow: (folder) => folders.has(folder) };
});
