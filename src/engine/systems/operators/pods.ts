import { firstError } from '../../api-server/accept.ts';
import { kindNotModelled } from '../../controllers/unmodelled.ts';
import { LIMITS } from '../../limits.ts';
import { type Field, listNode, mapNode, objectNode, stringNode } from '../../model/build.ts';
import type { Caveat } from '../../model/caveat.ts';
import type { ApiObject, Cluster } from '../../model/cluster.ts';
import { type Finding, inputLimit } from '../../model/finding.ts';
import { at, entriesAt, itemsAt, type MapNode, type Node, textAt } from '../../model/node.ts';
import { headOriginOf, type Span } from '../../model/origin.ts';
import type { PodNote, Workload } from '../../model/pod.ts';
import { counted } from '../../model/prose.ts';
import { unknown } from '../../model/value.ts';
import { nameOf } from '../entries.ts';
import type { Author, Built } from './operator-env.ts';

/** One pod that a custom resource asks for. */
export interface PodPlan extends Pick<Workload, 'variant' | 'controller' | 'name' | 'refusal'> {
  readonly containers: readonly Built[];
  readonly initContainers?: readonly Built[];
  /** Maps with `labels` and `annotations`, weakest first. */
  readonly metadata?: readonly (Node | undefined)[];
  /** Further fields of the pod's spec. */
  readonly fields?: Readonly<Record<string, Field>>;
  /** How the operator orders the entries, where the pod has lists for that to matter. */
  readonly order?: string;
  readonly notes?: readonly PodNote[];
  readonly caveats?: readonly Caveat[];
}

export const caveatAt = (place: Span | undefined, message: string, variables?: readonly string[]): Caveat => ({
  ...headOriginOf(place),
  message,
  ...(variables && { variables }),
});

/** What the operator's own settings may add. Where the files are all there is, it has none. */
export const unlessComplete = (cluster: Cluster, caveat: Caveat): Caveat[] =>
  cluster.settings.complete ? [] : [caveat];

/** Names containers that a resource asks for and that are not listed. It becomes a caveat of the report. */
export const leftOut = (place: Span | undefined, summary: string, remedy?: string): Finding =>
  kindNotModelled({ at: headOriginOf(place), summary, remedy });

export const titleOf = ({ kind, name, node }: ApiObject): string =>
  `${kind} ${name || (textAt(node, 'metadata', 'generateName') ?? '')}`;

/** A container of the operator's making, with the fields `keys` of the map that stands for it in the resource. */
export function containerFrom(
  name: string,
  from: Node | undefined,
  keys: readonly string[],
  more: PodPlan['fields'] = {},
): MapNode {
  return objectNode({ name, ...Object.fromEntries(keys.map((key) => [key, at(from, key)])), ...more }, from);
}

/** The volumes from which a `fileKeyRef` can read. The others have no bearing on variables. */
export const scratchVolumes = (...holders: readonly (Node | undefined)[]): Node =>
  listNode(holders.flatMap((holder) => itemsAt(holder, 'volumes')).filter((volume) => at(volume, 'emptyDir')));

/** Operators add labels and annotations of their own, so one that `env` reads and the files lack is unknown, not empty. */
function metadataOf(map: string, { metadata = [], containers, initContainers = [] }: PodPlan): MapNode {
  const read = [...initContainers, ...containers]
    .flatMap(({ container }) => itemsAt(container, 'env'))
    .flatMap((entry) => {
      const [, field, key = ''] =
        /^metadata\.(\w+)\['(.*)'\]$/.exec(textAt(entry, 'valueFrom', 'fieldRef', 'fieldPath') ?? '') ?? [];
      return field === map ? [[key, stringNode(unknown(`${map.slice(0, -1)} ${key}`))] as const] : [];
    });
  return mapNode([...read, ...metadata.flatMap((each) => [...entriesAt(each, map)])]);
}

export function workloadOf({ id, title }: Author, owner: ApiObject, cluster: Cluster, plan: PodPlan): Workload {
  const { variant, controller, name, containers, initContainers = [], fields, order, notes = [], caveats } = plan;
  const all = [...initContainers, ...containers];
  const listOf = (built: readonly Built[]): Node => listNode(built.map(({ container }) => container));
  const template = objectNode({
    metadata: objectNode({ labels: metadataOf('labels', plan), annotations: metadataOf('annotations', plan) }),
    spec: objectNode({ ...fields, initContainers: listOf(initContainers), containers: listOf(containers) }),
  });
  return {
    owner,
    workload: owner.name || (textAt(owner.node, 'metadata', 'generateName') ?? ''),
    namespace: owner.namespace || cluster.settings.namespace,
    variant,
    controller,
    name,
    template,
    refusal: owner.refusal ?? plan.refusal ?? firstError(all.flatMap(({ findings }) => findings)),
    findingsByContainer: new Map(all.map(({ container, findings }) => [nameOf(container), findings])),
    notes: order ? [{ title: `The order of ${title}`, text: order }, ...notes] : notes,
    caveats,
    system: id,
  };
}

/** A few runs that name one large pipeline make very many containers, so they are counted as they are made. */
export function withinLimit(workloads: Iterable<Workload>, findings: Finding[]): Workload[] {
  const taken: Workload[] = [];
  let count = 0;
  for (const workload of workloads) {
    count += itemsAt(workload.template, 'spec', 'containers').length || 1;
    if (count + findings.length > LIMITS.pipelineContainers) {
      const summary = `With ${titleOf(workload.owner)}, the limit of ${counted(LIMITS.pipelineContainers, 'container')} from pipelines is passed. The rest are left out.`;
      findings.push(
        inputLimit({
          at: headOriginOf(at(workload.owner.node, 'kind')),
          summary,
          remedy: 'Take fewer runs at a time.',
        }),
      );
      break;
    }
    taken.push(workload);
  }
  return taken;
}
