import ignore from 'ignore';
import { listNode, objectNode, stringNode, withEntry } from '../../../model/build.ts';
import { isDeployerType } from '../../../model/deployer-types.ts';
import { defineRule, type Finding } from '../../../model/finding.ts';
import type { Manifest } from '../../../model/manifest.ts';
import { at, itemsAt, type MapNode, type Node, textAt } from '../../../model/node.ts';
import { headOriginOf, originOf } from '../../../model/origin.ts';
import { folderOf, isWithin, joinPath, relativePath, shownFolder } from '../../../model/paths.ts';
import { decrypted, hasSopsField } from '../../../read/sops.ts';
import { appended, componentsOf, replaced, setByName, withList } from '../edit-kustomization.ts';
import { typeOfNode } from '../objects.ts';
import type { Step } from '../step.ts';
import type { Tree } from '../tree.ts';
import { treeOf } from './artifacts.ts';
import { begin, withCommonMetadata } from './common.ts';
import { editsAt } from './edits.ts';
import { fluxReleases } from './releases.ts';
import { scanFolder } from './scan.ts';
import { type Source, sourceOf } from './sources.ts';
import { substitute } from './substitute.ts';
import { variablesOf } from './variables.ts';

const notDecrypted = defineRule(
  'flux-not-decrypted',
  'error',
  'A Kustomization without `decryption` meets SOPS ciphertext.',
  'Add `spec.decryption` with `provider: sops` to the Kustomization.',
);

const mergesImages = fluxReleases.change(
  '2.9.0',
  'An entry of images merges into the kustomization’s entry of that name. Before, it replaced that.',
);

const NOT_LOCAL = /^(?:\/|file:\/\/\/|git::|gh:|ssh:\/\/|https?:\/\/|git@|github\.com[:/])/i;

/** Flux's own entry wins field by field, with the tag and the digest as one. */
function mergedImage(earlier: Node, image: MapNode): Node {
  if (earlier.type !== 'map') return image;
  const fields = [
    ...(at(image, 'newName') ? ['newName'] : []),
    ...(at(image, 'newTag') || at(image, 'digest') ? ['newTag', 'digest'] : []),
  ];
  return fields.reduce((merged, field) => withEntry(merged, field, at(image, field)), earlier);
}

function edited({ spec, context }: Step, kustomization: MapNode, components: readonly Node[]): MapNode {
  const [namespace, namePrefix, nameSuffix] = ['targetNamespace', 'namePrefix', 'nameSuffix'].map((field) =>
    at(spec, field),
  );
  const images = editsAt(spec, 'images').reduce(
    (items, image) =>
      setByName(items, image, (earlier) => (mergesImages.in(context.settings) ? mergedImage(earlier, image) : image)),
    itemsAt(kustomization, 'images'),
  );
  const named = replaced(kustomization, { namespace, namePrefix, nameSuffix });
  return withList(
    appended(appended(named, 'patches', editsAt(spec, 'patches')), 'components', components),
    'images',
    images,
  );
}

/** Tells the files that `.sourceignore` files and the source's `ignore` keep out of its artifact. */
function ignoredBy(tree: Tree, { node }: Source): (path: string) => boolean {
  const top = tree.locate('');
  const own = ignore({ ignorecase: false }).add(textAt(node, 'spec', 'ignore') ?? '');
  const byFolder = new Map<string, ignore.Ignore | undefined>();
  const isIgnored = (path: string, folder: string): boolean => {
    if (!byFolder.has(folder)) {
      const text = tree.file(joinPath(folder, '.sourceignore'), 'config')?.text;
      byFolder.set(folder, text ? ignore({ ignorecase: false }).add(text) : undefined);
    }
    const result = byFolder.get(folder)?.test(relativePath(folder, path));
    if (result?.ignored || result?.unignored) return result.ignored;
    return folder !== top && folder !== '' && isIgnored(path, folderOf(folder));
  };
  return (path) => {
    if (!isWithin(path, top) || !ignore.isPathValid(relativePath(top, path))) return false;
    const { ignored, unignored } = own.test(relativePath(top, path));
    return ignored || (!unignored && isIgnored(path, folderOf(path)));
  };
}

const isFromParent = (spec: Node | undefined, { file, line = 0 }: Finding): boolean =>
  itemsAt(spec, 'patches').some((patch) => {
    const place = originOf(patch);
    return patch.writer && place && place.file === file && place.line <= line && line <= place.endLine;
  });

function build(step: Step, tree: Tree, source: Source): readonly Manifest[] {
  const { spec } = step;
  const written = at(spec, 'path');
  const folder = tree.locate(textAt(written) ?? '');
  if (!tree.hasFolder(folder)) {
    if (tree.file(folder)) step.fail(written, `${folder} is a file, and path has to be a folder.`);
    tree.use([{ path: folder, role: 'build' }]);
    return (
      step.lack(
        written,
        `the folder ${folder}`,
        `kustomization path not found: stat ${folder}: no such file or directory`,
      ) ?? []
    );
  }
  const isScanned = !tree.hasKustomization(folder);
  if (isScanned) tree.use([{ path: folder, role: 'search', endings: ['.yaml', '.yml'] }]);
  const scanned = isScanned ? scanFolder(tree, folder, ignoredBy(tree, source)) : [];
  const resources = scanned.map((path) => stringNode(`./${relativePath(folder, path)}`, written ?? spec));
  const foreign = itemsAt(spec, 'components').find((item) => NOT_LOCAL.test(textAt(item) ?? ''));
  if (foreign) {
    const realError = `component path '${textAt(foreign)}' must be local and relative`;
    step.fail(foreign, 'A component has to be a folder of the same source, relative to path.', { realError });
  }
  const components = componentsOf(spec, tree, folder);
  const generated = objectNode({ resources: listNode(resources, written) }, written);
  const options = {
    edit: (own: MapNode | undefined): MapNode => edited(step, own ?? generated, components),
    readsAnyPath: true,
    isLenient: true,
    withoutHelm: 'Flux does not run Helm inside kustomize. Use a HelmRelease.',
  };
  const added = [...scanned, ...components.map(({ text }) => joinPath(folder, text))];
  const result = tree.kustomize(folder, options, added);
  // A parent gives its patches to every child, and most children have nothing for them.
  const isInherited = (finding: Finding): boolean =>
    finding.rule === 'patch-matches-nothing' && isFromParent(spec, finding);
  return step.absorb({ ...result, findings: result.findings.filter((each) => !isInherited(each)) }, 'kustomize');
}

function decrypt(step: Step, object: MapNode): MapNode {
  const plain = decrypted(object);
  if (plain === object || at(step.spec, 'decryption')) return plain;
  const subject = `${textAt(object, 'kind')} ${textAt(object, 'metadata', 'name')}`;
  const details = {
    at: headOriginOf(at(object, 'sops') ?? object),
    remedy: 'Add spec.decryption with provider: sops to the Kustomization.',
  };
  const cause = `${subject} is encrypted with SOPS, and ${step.who} has no decryption`;
  if (hasSopsField(object))
    step.stop(notDecrypted({ ...details, summary: `${cause}, so it fails and applies nothing.` }));
  else
    step.say(
      notDecrypted({ ...details, severity: 'warning', summary: `${cause}, so the ciphertext is applied as it is.` }),
    );
  return plain;
}

/** The API server knows the scope of the built-in kinds, and says the same of those. */
function checkNamespace(step: Step, object: MapNode): void {
  const type = typeOfNode(object);
  if (textAt(object, 'metadata', 'namespace') || !(isDeployerType(type) || type.endsWith('.toolkit.fluxcd.io'))) return;
  const subject = `${textAt(object, 'kind')}/${textAt(object, 'metadata', 'name')}`;
  const more = {
    remedy: 'Set metadata.namespace, or targetNamespace on the Kustomization.',
    realError: `${subject} namespace not specified`,
  };
  step.stop(
    step.failure(
      at(object, 'metadata'),
      `${subject.replace('/', ' ')} has no namespace, and Flux supplies none.`,
      more,
    ),
  );
}

/** kustomize-controller: builds, decrypts, substitutes, and adds `commonMetadata`. */
export function deployKustomization(step: Step): readonly Manifest[] {
  const { spec, outcome } = step;
  begin(step);
  outcome.detail = shownFolder(joinPath('', textAt(spec, 'path') ?? ''));
  const source = sourceOf(step, at(spec, 'sourceRef') ?? step.fail(spec, 'It has no sourceRef.'));
  const tree = treeOf(step, source);
  const built = tree ? build(step, tree, source) : [];
  if (built.length === 0) return built;
  const variables = variablesOf(step);
  outcome.variables = variables.areUsed ? new Set(variables.byName.keys()) : undefined;
  return built.map((manifest) => {
    const plain = decrypt(step, manifest.node);
    const node = withCommonMetadata(step, variables.areUsed ? substitute(step, variables, plain) : plain);
    checkNamespace(step, node);
    return { ...manifest, node, serverSide: true };
  });
}
