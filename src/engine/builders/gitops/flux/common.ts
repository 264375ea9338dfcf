import { withEntry } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import { into, trace } from '../../../model/history.ts';
import { at, booleanAt, entriesAt, itemsAt, type MapNode, type Node, textAt, toJson } from '../../../model/node.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { counted } from '../../../model/prose.ts';
import type { Step } from '../step.ts';

const listReplaced = defineRule(
  'flux-list-replaced',
  'warning',
  'A patch replaces a list of a Kustomization or HelmRelease whole, and its own entries vanish.',
  'Repeat the entries in the patch, or append with a JSON patch whose path ends in `/-`.',
);

const LISTS = ['patches', 'components', 'images', 'postBuild.substituteFrom', 'valuesFrom', 'postRenderers'];

function noteReplacedList(step: Step, field: string): void {
  const { node, past } = into(trace(step.subject.node), 'spec', ...field.split('.'));
  const [last] = past;
  if (!node || !last) return;
  const kept = new Set(itemsAt(node).map((item) => JSON.stringify(toJson(item))));
  const lost = itemsAt(last.node).filter((item) => !kept.has(JSON.stringify(toJson(item))));
  if (lost.length === 0) return;
  const patch = placeText(headOriginOf(node));
  const summary = `The patch at ${patch} replaces ${field} of ${step.who} whole, which drops ${counted(lost.length, 'item')} written here.`;
  const remedy = `Let that patch append with op: add and path: /spec/${field.replace('.', '/')}/-, or leave this object out of its target.`;
  step.say(listReplaced({ at: headOriginOf(last.node), summary, remedy }));
}

/** The beta APIs had these beside `patches`. */
function noteOldPatches(step: Step, holder: Node | undefined): void {
  for (const field of ['patchesStrategicMerge', 'patchesJson6902']) {
    const message = `${field} of ${step.who} is not applied: Flux has dropped that field for patches.`;
    if (itemsAt(holder, field).length > 0) step.doubt(at(holder, field), message, field);
  }
}

/** What Kustomizations and HelmReleases do alike before they build. */
export function begin(step: Step): void {
  const { spec, outcome, who } = step;
  outcome.systems.add('flux');
  outcome.targetNamespace = textAt(spec, 'targetNamespace');
  const kubeConfig = at(spec, 'kubeConfig');
  outcome.cluster =
    textAt(kubeConfig, 'secretRef', 'name') ?? textAt(kubeConfig, 'configMapRef', 'name') ?? outcome.cluster;
  for (const field of LISTS) noteReplacedList(step, field);
  for (const holder of [spec, ...itemsAt(spec, 'postRenderers').map((each) => at(each, 'kustomize'))])
    noteOldPatches(step, holder);
  if (booleanAt(spec, 'suspend'))
    step.doubt(at(spec, 'suspend'), `${who} is suspended, so the cluster may run an earlier state of what is shown.`);
}

/** `commonMetadata` goes on each object itself, and never on a pod template. */
export function withCommonMetadata({ spec, context }: Step, object: MapNode): MapNode {
  const common = at(spec, 'commonMetadata');
  if (!common) return object;
  const add = (node: MapNode, field: string): MapNode =>
    [...entriesAt(common, field)].reduce(
      (edited, [key, value]) => withEntry(edited, ['metadata', field, key], value),
      node,
    );
  return context.caches.recent<{ common: unknown; node: MapNode }>(withCommonMetadata, object).get(
    (known) => known.common === common,
    () => ({ common, node: ['labels', 'annotations'].reduce(add, object) }),
  ).node;
}
