import { divideUp, ONE, quantityOf } from '../api-server/quantity.ts';
import { releaseDiffers } from '../api-server/releases.ts';
import { podLevelResources } from '../api-server/validate-pod.ts';
import { defineRule } from '../model/finding.ts';
import { at, itemsAt, type Node, type Scalar, scalarAt, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import { unknown } from '../model/value.ts';
import type { ContainerContext } from './context.ts';
import type { Reading } from './field-ref.ts';

const missingContainer = defineRule(
  'missing-container',
  'error',
  'A `resourceFieldRef` names a container that the pod lacks.',
  'Correct `containerName`, or leave it out to mean the container itself.',
);

const isSet = (node: Scalar | undefined): node is Scalar =>
  node?.parts !== undefined || (quantityOf(node)?.nanos ?? 0n) !== 0n;

function amountOf(node: Scalar, resource: string, reference: Node, remark?: string): Reading {
  if (node.parts) return { value: node.parts, node };
  const unit = resource === 'cpu' ? ONE / 1000n : ONE;
  const divisor = quantityOf(at(reference, 'divisor'))?.nanos || ONE;
  const amount = divideUp(quantityOf(node)?.nanos ?? 0n, unit);
  const divided = `It is ${node.text} divided by ${textAt(reference, 'divisor') ?? 1}, rounded up.`;
  return {
    value: String(divideUp(amount, divideUp(divisor, unit) || 1n)),
    node,
    remark: remark ? `${remark} ${divided}` : divided,
  };
}

function readUnsetLimit(context: ContainerContext, resource: string, reference: Node, isInitByName: boolean): Reading {
  if (resource.startsWith('hugepages-')) return { value: '0', remark: 'The limit is not set.' };
  if (isInitByName)
    return { value: '0', remark: 'An unset limit of an init container reads as 0 through containerName.' };
  const ofPod = scalarAt(context.pod.spec, 'resources', 'limits', resource);
  if (isSet(ofPod) && podLevelResources.in(context.cluster.settings)) {
    return amountOf(ofPod, resource, reference, 'The container has no limit, so the pod’s stands in.');
  }
  if (isSet(ofPod)) {
    const summary = `Before Kubernetes ${podLevelResources.from} the pod’s own ${resource} limit is not used, so a resourceFieldRef gives the node’s size.`;
    context.findings.push(
      releaseDiffers({ at: headOriginOf(ofPod), summary, remedy: 'Set the limit on the container.' }),
    );
  }
  return {
    value: unknown(`allocatable ${resource} of the node`),
    remark: 'No limit is set, so the node’s size stands in.',
  };
}

/** The value of a `resourceFieldRef`. */
export function readResource(context: ContainerContext, reference: Node, variable: string): Reading {
  const field = textAt(reference, 'resource') ?? '';
  const resource = field.slice(field.indexOf('.') + 1);
  const name = textAt(reference, 'containerName');
  const named = (list: string): Node | undefined =>
    itemsAt(context.pod.spec, list).find((each) => textAt(each, 'name') === name);
  const container = name ? (named('containers') ?? named('initContainers')) : context.spec;
  if (!container) {
    const summary = `${variable} reads the resources of container ${name}, and the pod has none of that name.`;
    const details = {
      summary,
      remedy: 'Correct containerName, or leave it out.',
      realError: `container ${name} not found`,
      variable,
    };
    if (!context.pod.workload.owner.fragment)
      context.findings.push(missingContainer({ at: headOriginOf(at(reference, 'containerName')), ...details }));
    return { value: unknown(`${field} of container ${name}`) };
  }
  if (context.pod.workload.owner.fragment === 'env list' && !at(container, 'resources'))
    return { value: unknown(`${field} of the container`) };
  const limit = scalarAt(container, 'resources', 'limits', resource);
  if (field.startsWith('limits.')) {
    return isSet(limit)
      ? amountOf(limit, resource, reference)
      : readUnsetLimit(context, resource, reference, Boolean(name) && !named('containers'));
  }
  const request = scalarAt(container, 'resources', 'requests', resource);
  if (request) return amountOf(request, resource, reference);
  return limit
    ? amountOf(limit, resource, reference, 'An unset request copies the limit.')
    : { value: '0', remark: 'No request is set.' };
}
