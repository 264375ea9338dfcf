import { FileSet, type ScenarioFile } from '../../../model/file-set.ts';
import { itemsAt, type Node, textAt } from '../../../model/node.ts';
import { baseName, folderOf, joinPath, relativePath } from '../../../model/paths.ts';
import { globFolder, globTest } from '../glob.ts';
import type { Step } from '../step.ts';
import { Tree } from '../tree.ts';
import { gitTree, type Source, sourceOf } from './sources.ts';

const GENERATOR = 'ArtifactGenerator.source.extensions.fluxcd.io';
const DIALECT = { starCrossesSlashes: 'double', hasBraces: true } as const;

/** The files that one `copy` entry takes, by their paths in the artifact. As with `cp -r`, a folder goes into the target. */
function copied(tree: Tree, from: string, to: string, excluded: readonly string[]): [string, ScenarioFile][] {
  const top = tree.locate('');
  const isGlob = /[*?[{]/.test(from);
  const start = tree.locate(isGlob ? globFolder(from) : from);
  const single = isGlob ? undefined : tree.file(start);
  if (single) return [[to === '' || to.endsWith('/') ? joinPath(to, baseName(start)) : to, single]];
  const matches = isGlob ? globTest(from, DIALECT) : (): boolean => true;
  const exclusions = excluded.map((pattern) => globTest(pattern.includes('/') ? pattern : `**/${pattern}`, DIALECT));
  const base = !isGlob ? folderOf(start) : from.endsWith('/**') ? start : top;
  const paths = tree.list(start).filter((path) => {
    const inSource = relativePath(top, path);
    return matches(inSource) && !exclusions.some((test) => test(inSource) || test(relativePath(start, path)));
  });
  tree.watch(paths);
  return paths.flatMap((path): [string, ScenarioFile][] => {
    const file = tree.context.files.files.get(path);
    return file ? [[joinPath(to, relativePath(base, path)), file]] : [];
  });
}

/** An ExternalArtifact that an ArtifactGenerator puts together from folders of this repository. */
function artifactTree(step: Step, source: Source): Tree | undefined {
  const isWanted = (artifact: Node): boolean => textAt(artifact, 'name') === source.name;
  const generator = step
    .objects(GENERATOR)
    .find(
      ({ namespace, manifest }) =>
        namespace === source.namespace && itemsAt(manifest.node, 'spec', 'artifacts').some(isWanted),
    );
  if (!generator) return gitTree(step, source);
  const { node } = generator.manifest;
  const files = new Map<string, ScenarioFile>();
  for (const copy of itemsAt(itemsAt(node, 'spec', 'artifacts').find(isWanted), 'copy')) {
    const [, alias, from = ''] = /^@([^/]+)\/(.*)$/.exec(textAt(copy, 'from') ?? '') ?? [];
    const reference = itemsAt(node, 'spec', 'sources').find((each) => textAt(each, 'alias') === alias);
    if (!reference) step.fail(copy, `ArtifactGenerator ${generator.name} has no source with this alias.`);
    const strategy = textAt(copy, 'strategy') ?? 'Overwrite';
    if (strategy !== 'Overwrite')
      return step.leaveOut(
        copy,
        `The strategy ${strategy} of an ArtifactGenerator is not modelled, so what ${step.who} deploys is not shown.`,
      );
    const tree = gitTree(step, sourceOf(step, reference, source.namespace));
    if (!tree) return undefined;
    const to = (textAt(copy, 'to') ?? '').replace(/^@artifact\/?/, '');
    const excluded = itemsAt(copy, 'exclude').flatMap((each) => textAt(each) ?? []);
    for (const [path, file] of copied(tree, from, to, excluded)) files.set(path, file);
  }
  const copy = new FileSet(Object.fromEntries(Array.from(files.keys(), (path) => [path, ''])));
  // Each file keeps its own name, which is what origins show.
  for (const [path, file] of files) copy.files.set(joinPath('', path), file);
  return new Tree(step, { ...step.context, files: copy });
}

/** The files of a source, where the scenario holds them. */
export const treeOf = (step: Step, source: Source): Tree | undefined =>
  source.kind === 'ExternalArtifact' ? artifactTree(step, source) : gitTree(step, source);
