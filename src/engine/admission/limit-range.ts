import { nullDropsKey } from '../api-server/null-data.ts';
import { canonical, type Quantity, resourceAmountOf } from '../api-server/quantity.ts';
import { validateResources } from '../api-server/validate-container.ts';
import { CONTAINER_LISTS, validatePodResources } from '../api-server/validate-pod.ts';
import { Validator } from '../api-server/validator.ts';
import { editContainers, isLive } from '../controllers/first-pod.ts';
import { stringNode, withEntry } from '../model/build.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { at, entriesAt, itemsAt, type MapNode, mapsAt, type Node, type Scalar, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Pod } from '../model/pod.ts';
import { unknown } from '../model/value.ts';

const outsideRange = defineRule(
  'limit-range',
  'error',
  'A LimitRange of the namespace forbids the pod’s resources.',
  'Give the container requests and limits that the LimitRange allows.',
);

const tooLate = defineRule(
  'limit-range-after-pod',
  'info',
  'A LimitRange is applied after a Pod, and so does not reach it.',
  'Put the LimitRange before the Pod.',
);

type Side = 'limits' | 'requests';

/** The fields of a LimitRange item that fill an unset amount, the strongest first. */
const FALLBACKS: Readonly<Record<Side, readonly string[]>> = {
  limits: ['default', 'max'],
  requests: ['defaultRequest', 'default', 'max', 'min'],
};

function defaultsFor(side: Side, ranges: readonly (readonly MapNode[])[]): Map<string, Scalar> {
  const defaults = new Map<string, Scalar>();
  for (const items of ranges) {
    const offered = items.flatMap((item) =>
      FALLBACKS[side].toReversed().flatMap((field) => [...entriesAt(item, field)]),
    );
    for (const [resource, node] of new Map(offered)) {
      if (node.type !== 'scalar') continue;
      const other = defaults.get(resource);
      const isContested = other && (other.parts || resourceAmountOf(other)?.nanos !== resourceAmountOf(node)?.nanos);
      defaults.set(
        resource,
        isContested ? { ...node, parts: unknown(`${resource} default of one of several LimitRanges`) } : node,
      );
    }
  }
  return defaults;
}

/** `dropsNull`: kubectl leaves out a null amount. An older one sends it, and it then counts as 0. */
function fill(container: MapNode, side: Side, amounts: Iterable<readonly [string, Node]>, dropsNull: boolean): MapNode {
  let filled = container;
  for (const [resource, amount] of amounts) {
    const given = entriesAt(filled, 'resources', side).get(resource);
    if (dropsNull ? at(amount) && !at(given) : !given)
      filled = withEntry(filled, ['resources', side, resource], amount);
  }
  return filled;
}

type Amounts = (side: Side, resource: string) => Quantity | undefined;

function* breaches(item: MapNode, scope: string, amountOf: Amounts): Generator<[Node, string]> {
  const say = (noun: string, amount: Quantity | undefined): string =>
    amount ? `, but ${noun} is ${canonical(amount)}` : `.  No ${noun} is specified`;
  for (const field of ['min', 'max', 'maxLimitRequestRatio']) {
    for (const [resource, node] of entriesAt(item, field)) {
      const bound = resourceAmountOf(node);
      if (!bound) continue;
      const [limit, request] = [amountOf('limits', resource), amountOf('requests', resource)];
      const rule = `${field}imum ${resource} usage per ${scope} is ${canonical(bound)}`;
      if (field === 'min' && (!request || request.nanos < bound.nanos)) yield [node, rule + say('request', request)];
      else if (field === 'max' && (!limit || limit.nanos > bound.nanos)) yield [node, rule + say('limit', limit)];
      else if (field === 'max' && request && request.nanos > bound.nanos) yield [node, rule + say('request', request)];
      else if (field === 'maxLimitRequestRatio') {
        const isWithin = limit?.nanos && request?.nanos && limit.nanos * 10n ** 9n <= bound.nanos * request.nanos;
        if (!isWithin) yield [node, `${resource} max limit to request ratio per ${scope} is ${canonical(bound)}`];
      }
    }
  }
}

const containerAmounts =
  (container: Node): Amounts =>
  (side, resource) =>
    resourceAmountOf(at(container, 'resources', side, resource));

/** A pod needs the sum of what runs together, or what its largest init container needs. */
const podAmounts =
  (spec: MapNode): Amounts =>
  (side, resource) => {
    const amountsOf = (containers: readonly Node[]): Quantity[] =>
      containers.flatMap((container) => containerAmounts(container)(side, resource) ?? []);
    const inits = itemsAt(spec, 'initContainers');
    const sidecars = inits.filter((container) => textAt(container, 'restartPolicy') === 'Always');
    const sum = amountsOf([...itemsAt(spec, 'containers'), ...sidecars]).reduce(
      (total, { nanos }) => total + nanos,
      0n,
    );
    const [first] = amountsOf([...itemsAt(spec, 'containers'), ...inits]);
    const nanos =
      amountsOf(inits)
        .map((each) => each.nanos)
        .concat(sum)
        .sort((a, b) => Number(b - a))[0] ?? sum;
    return resourceAmountOf(at(spec, 'resources', side, resource)) ?? (first && { ...first, nanos });
  };

function firstBreach(spec: MapNode, items: readonly MapNode[], cluster: Cluster): Finding | undefined {
  const check = new Validator('the pod', cluster.settings);
  const containers = CONTAINER_LISTS.flatMap((list) => itemsAt(spec, list));
  for (const container of containers) validateResources(check, at(container, 'resources'), 'resources');
  validatePodResources(check, spec, 'spec');
  const [invalid] = check.findings;
  const remedy = 'Give the container resources that the LimitRange allows.';
  if (invalid) {
    const summary = `${invalid.summary} The limit or the request is a LimitRange’s default, and no pod is made.`;
    return outsideRange({ at: headOriginOf(spec), summary, remedy, realError: invalid.realError });
  }
  for (const item of items) {
    const scope = textAt(item, 'type') ?? '';
    const subjects =
      scope === 'Pod' ? [podAmounts(spec)] : scope === 'Container' ? containers.map(containerAmounts) : [];
    for (const [node, realError] of subjects.flatMap((amountOf) => [...breaches(item, scope, amountOf)])) {
      return outsideRange({
        at: headOriginOf(node),
        summary: 'This LimitRange forbids the pod, so none is made.',
        remedy,
        realError,
      });
    }
  }
  return undefined;
}

/** The annotation in which the plugin lists what it filled in. */
function describeDefaults(before: MapNode, after: MapNode): string | undefined {
  const phrases = CONTAINER_LISTS.toReversed().flatMap((list) =>
    itemsAt(after, list).flatMap((container, index) =>
      (['requests', 'limits'] as const).flatMap((side) => {
        const given = at(itemsAt(before, list)[index], 'resources');
        const isGiven = (name: string): boolean => (at(given, side, name) ?? at(given, 'limits', name)) !== undefined;
        const names = [...entriesAt(container, 'resources', side).keys()].filter((name) => !isGiven(name)).sort();
        const whose = `${list === 'containers' ? '' : 'init '}container ${textAt(container, 'name')}`;
        return names.length > 0 ? [`${names.join(', ')} ${side.slice(0, -1)} for ${whose}`] : [];
      }),
    ),
  );
  return phrases.length > 0 ? `LimitRanger plugin set: ${phrases.join('; ')}` : undefined;
}

/** The LimitRanger admission plugin: fills unset amounts, and then refuses a pod that is out of bounds. */
export function applyLimitRanges(pod: Pod, cluster: Cluster): Pod {
  if (isLive(pod.workload)) return pod;
  const all = cluster.list('LimitRange', pod.namespace);
  const isLate = ({ name }: ApiObject): boolean => pod.workload.owner.laterLimitRanges?.includes(name) === true;
  const late = all.filter(isLate).map(({ name, node }) =>
    tooLate({
      at: headOriginOf(at(node, 'metadata', 'name')),
      summary: `LimitRange ${name} is applied after Pod ${pod.workload.name}, which gets none of its defaults.`,
      remedy: 'Put the LimitRange first.',
    }),
  );
  const ranges = all.filter((range) => !isLate(range)).map(({ node }) => mapsAt(node, 'spec', 'limits'));
  const findings = [...pod.findings, ...late];
  if (ranges.length === 0) return { ...pod, findings };
  const forContainers = ranges.map((items) => items.filter((item) => textAt(item, 'type') === 'Container'));
  const [limits, requests] = [defaultsFor('limits', forContainers), defaultsFor('requests', forContainers)];
  const dropsNull = nullDropsKey.in(cluster.settings);
  const spec = editContainers(pod.spec, (container) => {
    // A request copies the container's own limit before admission sees the pod.
    const own = fill(container, 'requests', entriesAt(container, 'resources', 'limits'), dropsNull);
    return fill(fill(own, 'limits', limits, dropsNull), 'requests', requests, dropsNull);
  });
  const filled = describeDefaults(pod.spec, spec);
  const annotations = filled
    ? new Map(pod.annotations).set('kubernetes.io/limit-ranger', stringNode(filled))
    : pod.annotations;
  return { ...pod, spec, annotations, findings, refusal: pod.refusal ?? firstBreach(spec, ranges.flat(), cluster) };
}
