import { mapNode, objectNode, plainNode, stringNode, withEntry } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import type { Manifest } from '../../../model/manifest.ts';
import {
  at,
  booleanAt,
  entriesAt,
  itemsAt,
  type MapNode,
  type Node,
  type Scalar,
  textAt,
} from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { joinPath, shownFolder } from '../../../model/paths.ts';
import { byText } from '../../../model/prose.ts';
import type { KustomizeResult } from '../../kustomize/api.ts';
import { appended, componentsOf, replaced, setByName, withList } from '../edit-kustomization.ts';
import type { Step } from '../step.ts';
import type { Tree } from '../tree.ts';
import { expanded } from './build-variables.ts';

const needsOptions = defineRule(
  'argo-needs-build-options',
  'warning',
  'A kustomization builds only with `kustomize.buildOptions`, and no whole `argocd-cm` is among the objects.',
  'Add `argocd-cm` to the files, with the option under `kustomize.buildOptions`.',
);

/** `name=newName:tag@digest`, of which all but the name may be left out. */
const IMAGE = /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/s;

/** As `kustomize edit set image`, where `*` keeps what the kustomization has. */
function setImage(step: Step, images: readonly Node[], written: Scalar): Node[] {
  const [, old, name = '', newTag, digest] = IMAGE.exec(written.text) ?? [];
  if (!old && !newTag && !digest) {
    const more = { remedy: 'Write name:tag, name@digest or name=other.', realError: 'invalid format of image' };
    step.fail(written, 'This entry of images sets neither a name nor a tag.', more);
  }
  const earlier = images.find((image) => textAt(image, 'name') === (old ?? name));
  const field = (key: string, text: string | undefined): Node | undefined =>
    text === '*' ? at(earlier, key) : text ? stringNode(text, written) : undefined;
  const fields = {
    newName: field('newName', old && name),
    newTag: field('newTag', newTag),
    digest: field('digest', digest),
  };
  const all = setByName(images, objectNode({ name: old ?? name, ...fields }, written));
  return all.sort((a, b) => byText(textAt(a, 'name') ?? '', textAt(b, 'name') ?? ''));
}

function withPairs(
  step: Step,
  kustomization: MapNode,
  field: string,
  pairs: MapNode,
  forceField: string,
  options: Node | undefined,
): MapNode {
  return [...pairs.entries].reduce((edited, [key, value]) => {
    if (at(edited, field, key) && !booleanAt(options, forceField))
      step.fail(value, `The kustomization already has ${key} in ${field}.`, { remedy: `Set ${forceField}: true.` });
    return withEntry(edited, [field, key], value);
  }, kustomization);
}

function withMetadata(step: Step, source: Node, kustomization: MapNode): MapNode {
  const options = at(source, 'kustomize');
  const pairsOf = (field: string, expands: boolean | undefined): MapNode =>
    mapNode(
      Array.from(entriesAt(options, field), ([key, value]) => [
        key,
        expands && value.type === 'scalar' ? expanded(step, source, value) : value,
      ]),
      at(options, field),
    );
  const labels = pairsOf('commonLabels', true);
  const includeTemplates = booleanAt(options, 'labelIncludeTemplates');
  const labelled =
    booleanAt(options, 'labelWithoutSelector') && labels.entries.size > 0
      ? appended(kustomization, 'labels', [objectNode({ pairs: labels, includeTemplates }, labels)])
      : withPairs(step, kustomization, 'commonLabels', labels, 'forceCommonLabels', options);
  const annotations = pairsOf('commonAnnotations', booleanAt(options, 'commonAnnotationsEnvsubst'));
  return withPairs(step, labelled, 'commonAnnotations', annotations, 'forceCommonAnnotations', options);
}

function edited(step: Step, source: Node, kustomization: MapNode, components: readonly Scalar[]): MapNode {
  const options = at(source, 'kustomize');
  const [namespace, namePrefix, nameSuffix] = ['namespace', 'namePrefix', 'nameSuffix'].map((field) =>
    at(options, field),
  );
  const images = itemsAt(options, 'images')
    .filter((item) => item.type === 'scalar')
    .reduce((all, item) => setImage(step, all, expanded(step, source, item)), itemsAt(kustomization, 'images'));
  const replicas = itemsAt(options, 'replicas').reduce(
    (all, item) =>
      setByName(
        all,
        objectNode({ name: at(item, 'name'), count: plainNode(Number(textAt(item, 'count')), item) }, item),
      ),
    itemsAt(kustomization, 'replicas'),
  );
  const listed = new Set(itemsAt(kustomization, 'components').map((item) => textAt(item)));
  const named = withMetadata(step, source, replaced(kustomization, { namespace, namePrefix, nameSuffix }));
  const patched = appended(
    withList(withList(named, 'images', images), 'replicas', replicas),
    'patches',
    itemsAt(options, 'patches'),
  );
  return appended(
    patched,
    'components',
    components.filter(({ text }) => !listed.has(text)),
  );
}

/** Runs `kustomize build` on the folder as the source edits it, with the options of `argocd-cm`. */
export function deployKustomize(step: Step, source: Node, tree: Tree, folder: string): readonly Manifest[] {
  const place = at(source, 'path') ?? source;
  if (!tree.hasKustomization(folder)) step.fail(place, `${shownFolder(folder)} has no kustomization.`);
  const components = componentsOf(at(source, 'kustomize'), tree, folder);
  let kustomization: MapNode | undefined;
  const build = (flags: string): KustomizeResult => {
    const options = {
      edit(own: MapNode | undefined): MapNode {
        kustomization ??= edited(step, source, own ?? mapNode([]), components);
        return kustomization;
      },
      readsAnyPath: /LoadRestrictionsNone|load_restrictor[= ]none/.test(flags),
      withoutHelm: flags.includes('--enable-helm')
        ? undefined
        : 'Add --enable-helm to kustomize.buildOptions in argocd-cm.',
    };
    return tree.kustomize(
      folder,
      options,
      components.map(({ text }) => joinPath(folder, text)),
    );
  };
  const settings = step.object('ConfigMap', 'argocd-cm') ?? step.object('ConfigMap', 'argocd-cm', 'argocd');
  const result = build(textAt(settings?.manifest.node, 'data', 'kustomize.buildOptions') ?? '');
  if (!result.failed || settings || step.context.settings.complete) return step.absorb(result, 'kustomize');
  const restrictor = '--load-restrictor LoadRestrictionsNone';
  for (const flags of ['--enable-helm', restrictor, `--enable-helm ${restrictor}`]) {
    const other = build(flags);
    if (other.failed) continue;
    const summary = `${step.who} builds only with ${flags}. No whole argocd-cm is among the objects, so its kustomize.buildOptions is taken to have that.`;
    step.say(
      needsOptions({ at: headOriginOf(place), summary, remedy: 'Check that it has, or add argocd-cm to the files.' }),
    );
    return step.absorb(other, 'kustomize');
  }
  return step.absorb(result, 'kustomize');
}
