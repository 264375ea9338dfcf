import { listNode, mapNode, objectNode, stringNode } from '../../../model/build.ts';
import { at, booleanAt, isNull, itemsAt, type MapNode, type Node, scalarAt, textAt } from '../../../model/node.ts';
import { baseName, folderOf, relativePath, shownFolder } from '../../../model/paths.ts';
import { byText } from '../../../model/prose.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readDocuments } from '../../../read/documents.ts';
import { globEndings, globFolder, globTest } from '../glob.ts';
import { isOwnUrl, leaveOutRepository, ownTree } from '../own-files.ts';
import type { Step } from '../step.ts';
import type { Tree } from '../tree.ts';
import { flattened, normalizedName } from './parameters.ts';
import type { Renderer } from './template.ts';

/** The `path` parameters of a folder, and of the file in it. They point at the pattern that found it. */
function pathParameters(
  generator: Node,
  isGo: boolean,
  pattern: Node,
  folder: string,
  file?: string,
): [string, Node][] {
  const prefix = textAt(generator, 'pathParamPrefix');
  const basename = baseName(folder);
  const names = {
    basename,
    basenameNormalized: normalizedName(basename),
    filename: file,
    filenameNormalized: file && normalizedName(file),
  };
  const segments = folder.split('/').map((segment) => stringNode(segment, pattern));
  if (isGo) {
    const path = objectNode({ path: folder, ...names, segments: listNode(segments, pattern) }, pattern);
    return [prefix ? [prefix, objectNode({ path }, pattern)] : ['path', path]];
  }
  const key = prefix ? `${prefix}.path` : 'path';
  return [
    [key, stringNode(folder, pattern)],
    ...flattened(objectNode(names, pattern), key),
    ...segments.map((segment, index): [string, Node] => [`${key}[${index}]`, segment]),
  ];
}

/** The paths that some pattern takes and none excludes, from the top of the repository, each with that pattern. */
function matches(tree: Tree, patterns: readonly Node[], areFolders: boolean): [string, Node][] {
  const [taken, excluded] = [new Map<string, Node>(), new Set<string>()];
  for (const item of patterns) {
    const pattern = textAt(item, 'path') ?? '';
    const isMatch = globTest(pattern, { starCrossesSlashes: !areFolders });
    const above = globFolder(pattern);
    const start = tree.locate(above);
    for (const listed of tree.search(start, globEndings(areFolders ? '*' : pattern))) {
      const file = [above, relativePath(start, listed)].filter(Boolean).join('/');
      const folders = Array.from(file.matchAll(/\//g), ({ index }) => file.slice(0, index));
      const shown = folders.filter((folder) => !/(?:^|\/)\./.test(folder));
      // git takes a folder's name for all that is in it.
      const found = areFolders ? shown.filter(isMatch) : isMatch(file) || folders.includes(pattern) ? [file] : [];
      for (const path of found) {
        if (booleanAt(item, 'exclude')) excluded.add(path);
        else if (!taken.has(path)) taken.set(path, at(item, 'path') ?? item);
      }
    }
  }
  return [...taken].filter(([path]) => !excluded.has(path)).sort(([a], [b]) => byText(a, b));
}

/** A file holds one element, or a list of them. */
function elementsOfFile(step: Step, tree: Tree, path: string): MapNode[] {
  const { name = '', text = '' } = tree.file(tree.locate(path), 'values') ?? {};
  const { root, problem } = readDocuments(name, text, kubectlDialect, step.context.caches)[0] ?? {};
  if (problem) step.fail(problem, `Its generator cannot read this file. ${problem.text}`);
  const items = !root || isNull(root) ? [mapNode([])] : root.type === 'list' ? root.items : [root];
  return items.map((item) =>
    item.type === 'map' ? item : step.fail(item, 'Its generator needs a map here, or a list of maps.'),
  );
}

/** One element for each folder or file that matches. Nothing where the repository is another. */
export function gitElements(step: Step, generator: Node, renderer: Renderer): MapNode[] | undefined {
  const url = textAt(generator, 'repoURL') ?? '';
  if (!isOwnUrl(step, url)) return leaveOutRepository(step, at(generator, 'repoURL') ?? generator, url);
  const tree = ownTree(step, scalarAt(generator, 'revision'));
  const { isGo } = renderer;
  const directories = itemsAt(generator, 'directories');
  const found = matches(
    tree,
    directories.length > 0 ? directories : itemsAt(generator, 'files'),
    directories.length > 0,
  );
  if (found.length === 0 && !step.context.settings.complete)
    step.leaveOut(
      generator,
      `The git generator of ${step.who} matches nothing among the files, so no Application of it is shown.`,
    );
  const elements = found.flatMap(([path, pattern]) => {
    if (directories.length > 0) return [mapNode(pathParameters(generator, isGo, pattern, path), pattern)];
    const own = pathParameters(generator, isGo, pattern, shownFolder(folderOf(path)), baseName(path));
    return elementsOfFile(step, tree, path).map((each) =>
      mapNode([...(isGo ? each.entries : flattened(each)), ...own], each),
    );
  });
  return elements.map((element) => {
    const values = renderer.valuesOf(generator, element);
    if (!values) return element;
    return mapNode(
      [...element.entries, ...(isGo ? [['values', values] as const] : flattened(values, 'values'))],
      element,
    );
  });
}
