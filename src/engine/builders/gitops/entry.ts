import { mapNode } from '../../model/build.ts';
import type { Manifest } from '../../model/manifest.ts';
import { folderOf, isWithin, joinPath, relativePath, shownFolder } from '../../model/paths.ts';
import { readPlainFiles } from '../plain/read-files.ts';
import { localChart } from './charts/choose.ts';
import { deployRelease } from './charts/deploy.ts';
import { mentionsDeployer } from './detect.ts';
import { scanFolder } from './flux/scan.ts';
import type { Step, Subject } from './step.ts';
import { Tree } from './tree.ts';

const PATH_FIELD = /\b(?:path|chart)"?: *["']?([\w./-]+)/g;

export function entrySubject(folder: string): Subject {
  const name = shownFolder(folder);
  return { id: `Folder/${name}`, kind: 'Folder', name, namespace: '', cluster: '', node: mapNode([]) };
}

/** The paths that a text gives as a `path` or a `chart`, from the top of its repository. */
export const pathsNamedIn = (text: string): string[] =>
  Array.from(text.matchAll(PATH_FIELD), ([, path = '']) => joinPath('', path));

/** What is applied by hand: the folder as Flux would scan it, less the subfolders where it also holds what is deployed. */
function partsOf(tree: Tree, folder: string): string[] {
  const own = tree.list(folder).filter((path) => folderOf(path) === folder);
  const deployers = own.filter((path) => !/\.mdx?$/i.test(path) && mentionsDeployer(tree.file(path)?.text ?? ''));
  const named = deployers.flatMap((path) => pathsNamedIn(tree.file(path)?.text ?? ''));
  const isAllFlux = deployers.every((path) => tree.file(path)?.text.includes('.fluxcd.io/'));
  // Where nothing is missing, no hand has applied a part of a folder that Flux would scan whole.
  const isScannedWhole = isAllFlux && tree.context.settings.complete;
  const holdsMore =
    folder === '' || (!isScannedWhole && named.some((path) => path !== folder && isWithin(path, folder)));
  const isChartFile = (path: string): boolean =>
    path !== folder && (tree.file(joinPath(path, 'Chart.yaml')) !== undefined || isChartFile(folderOf(path)));
  const scanned = scanFolder(tree, folder).filter((path) => {
    if (!holdsMore || deployers.length === 0) return !isChartFile(path);
    return own.includes(path) || /^flux-system(?:\/|$)/.test(relativePath(folder, path));
  });
  return [...new Set([...scanned, ...deployers])];
}

/** The objects with which the chain begins. */
export function deployEntry(step: Step): readonly Manifest[] {
  const tree = new Tree(step);
  const folder = joinPath('', step.subject.name);
  const kustomize = (path: string): readonly Manifest[] =>
    step.absorb(tree.kustomize(path, { readsAnyPath: true }), 'kustomize');
  if (tree.hasKustomization(folder)) return kustomize(folder);
  if (tree.file(joinPath(folder, 'Chart.yaml'))) {
    const release = { name: 'release-name', namespace: step.context.settings.namespace, values: [] };
    return deployRelease(step, localChart(step, tree, folder, step.subject.node), release);
  }
  return partsOf(tree, folder).flatMap((path) => {
    if (tree.hasFolder(path)) return kustomize(path);
    const file = tree.file(path, 'manifest');
    const { manifests, findings } = readPlainFiles(file ? [file] : [], step.context, true);
    for (const finding of findings) step.say(finding);
    return manifests;
  });
}
