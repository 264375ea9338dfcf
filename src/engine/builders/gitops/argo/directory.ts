import type { Manifest } from '../../../model/manifest.ts';
import { booleanAt, type Node, textAt } from '../../../model/node.ts';
import { relativePath } from '../../../model/paths.ts';
import { readManifests } from '../../../read/read-manifests.ts';
import { globTest } from '../glob.ts';
import { type Step, StepFailure } from '../step.ts';
import type { Tree } from '../tree.ts';

const SKIP_MARK = '+argocd:skip-file-rendering';

function pathsOf(tree: Tree, folder: string, options: Node | undefined): string[] {
  const [include, exclude] = ['include', 'exclude'].map((field) => {
    const pattern = textAt(options, field);
    return pattern ? globTest(pattern, { starCrossesSlashes: true, hasBraces: true }) : undefined;
  });
  return tree.list(folder).filter((path) => {
    const below = relativePath(folder, path);
    const isReached = booleanAt(options, 'recurse') || !below.includes('/');
    return isReached && /\.(?:ya?ml|json|jsonnet)$/.test(path) && !exclude?.(below) && (include?.(below) ?? true);
  });
}

/** The objects of a plain folder. */
export function deployDirectory(
  step: Step,
  tree: Tree,
  folder: string,
  options: Node | undefined,
  place: Node,
): Manifest[] {
  return pathsOf(tree, folder, options).flatMap((path) => {
    const { name = '', text = '' } = tree.file(path, 'manifest') ?? {};
    if (text.includes(SKIP_MARK)) return [];
    if (path.endsWith('.jsonnet'))
      return step.leaveOut(place, `whyenv runs no Jsonnet, so what ${step.who} makes of ${name} is not shown.`) ?? [];
    const { manifests, findings } = readManifests(name, text, true, step.context.caches);
    const fatal = findings.find(({ severity }) => severity === 'error');
    if (!fatal) {
      for (const finding of findings) step.say(finding);
      return manifests;
    }
    // A file counts as a broken manifest only where it has begun as one, or has the words of one.
    const looksLikeManifest = ['apiVersion:', 'kind:', 'metadata:'].every((word) => text.includes(word));
    const isBrokenJson = path.endsWith('.json') && fatal.rule === 'yaml-syntax';
    if (!looksLikeManifest && !isBrokenJson && manifests.every(({ unsent }) => unsent)) return [];
    const cause = fatal.summary.replace(/ kubectl applies nothing.*/, '');
    const { file, line, column, endLine, endColumn } = fatal;
    throw new StepFailure({
      ...step.failure(undefined, cause, { remedy: fatal.remedy }),
      file,
      line,
      column,
      endLine,
      endColumn,
    });
  });
}
