import { stringNode, withEntry } from '../../../model/build.ts';
import type { Caveat } from '../../../model/caveat.ts';
import type { Cluster } from '../../../model/cluster.ts';
import { at, type MapNode, mapAt, mapsAt, type Node, textAt, type Writer } from '../../../model/node.ts';
import type { Workload } from '../../../model/pod.ts';
import { unknown } from '../../../model/value.ts';
import { literal, nameOf } from '../../entries.ts';
import { embedded } from '../embedded.ts';
import { mergedContainer } from '../merge.ts';
import { asWritten, author, type Built, creditedList, listWriter, OperatorEnv } from '../operator-env.ts';
import { type Lookup, parameterCaveats, withParameters } from '../parameters.ts';
import { caveatAt, scratchVolumes, titleOf, workloadOf } from '../pods.ts';
import { ID } from './names.ts';
import { VARIABLE } from './variables.ts';
import type { Workflow } from './workflow.ts';

/** What the controller's ConfigMap gives every workflow. */
export interface Configuration {
  readonly mainContainer: MapNode | undefined;
  readonly caveats: readonly Caveat[];
}

const ARGO = author(ID, 'Argo Workflows', 'operator');
const MAIN_CONTAINER = listWriter('mainContainer', -2, 'The controller’s ConfigMap gives it to every main container.');
const DEFAULTS = listWriter(
  'templateDefaults',
  -1,
  'Every template of this type gets the entries whose names it does not set.',
);
const PATCH = listWriter(
  'podSpecPatch',
  2 * ARGO.writer.rank,
  'The podSpecPatch is applied last, to the finished pod.',
);
const ORDER =
  'A template’s new names come before those of templateDefaults, so its $(VAR) cannot see them. Argo’s entries come next, and the podSpecPatch is merged over all.';

const named = (container: MapNode, name: string): MapNode =>
  withEntry(container, 'name', stringNode(name, at(container, 'name') ?? container));

/** The containers of a template that run the user's code. */
function mainsOf(template: Node | undefined, type: string): MapNode[] {
  const own = mapAt(template, type);
  if (!own) return [];
  return type === 'containerSet' ? mapsAt(own, 'containers') : [named(own, 'main')];
}

/** Merges two lists of containers by name. Those of `patches` alone are added. */
function mergedByName(
  bases: readonly Built[],
  patches: readonly Built[],
  merge: (base: Built, patch: Built) => Built,
): Built[] {
  const waiting = new Map(bases.map((each) => [nameOf(each.container), each]));
  const merged = patches.map((patch) => {
    const base = waiting.get(nameOf(patch.container));
    waiting.delete(nameOf(patch.container));
    return base ? merge(base, patch) : patch;
  });
  return [...merged, ...waiting.values()];
}

function withArgoEntries(built: Built, { owner }: Workflow, isInit: boolean): Built {
  const ofTheRun = (name: string, label: string): MapNode => literal(`ARGO_${name}`, unknown(label));
  const hasName = owner.kind === 'Workflow' && owner.name !== '';
  return new OperatorEnv(built, ARGO)
    .override([
      literal('ARGO_CONTAINER_NAME', nameOf(built.container)),
      ...(isInit ? [ofTheRun('TEMPLATE', 'the template, as JSON')] : []),
      ofTheRun('NODE_ID', 'id of the workflow’s node'),
      ofTheRun('INCLUDE_SCRIPT_OUTPUT', 'whether a later step reads the output'),
      ofTheRun('DEADLINE', 'deadline of the run'),
      hasName
        ? literal('ARGO_WORKFLOW_NAME', owner.name, at(owner.node, 'metadata', 'name'))
        : ofTheRun('WORKFLOW_NAME', 'workflow.name of the run'),
      literal('ARGO_PROGRESS_FILE', '/var/run/argo/progress'),
      literal('ARGO_PROGRESS_PATCH_TICK_DURATION', '1m0s'),
      literal('ARGO_PROGRESS_FILE_TICK_DURATION', '3s'),
    ])
    .build();
}

/** The patches that can be read, and a caveat for each other one that may bear on a variable. */
function patchesOf(workflow: Workflow, template: Node, cluster: Cluster, caveats: Caveat[]): MapNode[] {
  const own = at(template, 'podSpecPatch') ?? at(workflow.field('templateDefaults'), 'podSpecPatch');
  return [workflow.field('podSpecPatch'), own].flatMap((field) => {
    const text = textAt(field) ?? '';
    const patch = /\$(?:patch|setElementOrder|retainKeys)/.test(text) ? undefined : mapAt(embedded(field, cluster));
    const isOpen = patch ? mapsAt(patch, 'containers').some((each) => nameOf(each).includes('{{')) : true;
    if (isOpen && /env|^\s*\{\{/.test(text))
      caveats.push(
        caveatAt(field, `A podSpecPatch of ${titleOf(workflow.owner)} is not applied here, and may change variables.`),
      );
    return patch ?? [];
  });
}

/** The pod of a template, unless the template runs no container of the user's. */
export function podOf(
  workflow: Workflow,
  template: Node,
  lookup: Lookup,
  configuration: Configuration,
  cluster: Cluster,
): Workload | undefined {
  const type = ['container', 'script', 'containerSet'].find((key) => mapAt(template, key));
  if (!type) return undefined;
  const { owner } = workflow;
  const defaults = workflow.field('templateDefaults');
  const filled = (container: MapNode, writer?: Writer): Built => {
    const result = withParameters(container, VARIABLE, lookup);
    return asWritten(writer ? creditedList(result, writer) : result);
  };
  const overDefaults = (listOf: (holder: Node | undefined) => MapNode[]): Built[] =>
    mergedByName(
      listOf(defaults).map((each) => filled(each, DEFAULTS)),
      listOf(template).map((each) => filled(each)),
      (base, patch) => mergedContainer(base, patch, { base: 'templateDefaults', patch: 'the template' }),
    );
  const shared = configuration.mainContainer && filled(configuration.mainContainer, MAIN_CONTAINER);
  // A containerSet's list has no merge key, so the template's replaces that of the defaults.
  const mains = overDefaults((holder) =>
    type === 'containerSet' && holder === defaults ? [] : mainsOf(holder, type),
  ).map((main) => mergedContainer(shared, main, { base: 'the controller’s mainContainer', patch: 'the template' }));
  const caveats = [...configuration.caveats];
  const patches = patchesOf(workflow, template, cluster, caveats);
  const finished = (list: 'containers' | 'initContainers', written: readonly Built[]): Built[] =>
    patches.reduce(
      (built, patch) => {
        const own = new Map(mapsAt(patch, list).map((each) => [nameOf(each), filled(each, PATCH)]));
        const patched = built.map((base) => {
          const over = own.get(nameOf(base.container));
          own.delete(nameOf(base.container));
          if (!over) return base;
          const merged = mergedContainer(base, over, { base: 'the template', patch: 'the podSpecPatch', isRaw: true });
          return { ...merged, container: { ...base.container, entries: merged.container.entries } };
        });
        // Without an image it is one of Argo's own, such as `wait`.
        return [...patched, ...[...own.values()].filter(({ container }) => at(container, 'image'))];
      },
      written.map((each) => withArgoEntries(each, workflow, list === 'initContainers')),
    );
  const containers = finished('containers', [...mains, ...overDefaults((holder) => mapsAt(holder, 'sidecars'))]);
  const initContainers = finished(
    'initContainers',
    overDefaults((holder) => mapsAt(holder, 'initContainers')),
  );
  return workloadOf(ARGO, owner, cluster, {
    variant: workflow.templates.get(template),
    controller: 'Workflow',
    name: owner.name,
    containers,
    initContainers,
    metadata: [workflow.field('podMetadata'), at(defaults, 'metadata'), at(template, 'metadata')],
    fields: {
      serviceAccountName:
        at(template, 'serviceAccountName') ??
        at(defaults, 'serviceAccountName') ??
        workflow.field('serviceAccountName'),
      enableServiceLinks: patches.map((patch) => at(patch, 'enableServiceLinks')).findLast(Boolean),
      volumes: scratchVolumes(template, ...workflow.specs),
    },
    order: defaults || shared || patches.length > 0 ? ORDER : undefined,
    caveats: [...caveats, ...parameterCaveats([...initContainers, ...containers], titleOf(owner))],
  });
}
