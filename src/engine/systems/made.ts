import { validateResources } from '../api-server/validate-container.ts';
import { CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import { Validator } from '../api-server/validator.ts';
import { type Field, listNode, mapNode, objectNode } from '../model/build.ts';
import type { ApiObject, Cluster } from '../model/cluster.ts';
import type { Finding } from '../model/finding.ts';
import { at, itemsAt, type Node, type Scalar, textAt } from '../model/node.ts';
import type { Outcome } from './system.ts';

type Fields = Readonly<Record<string, Field>>;

/** An object that a controller makes for `owner`. Its name points at the owner's. */
export function madeObject(owner: ApiObject, kind: string, namespace: string, name: string, fields: Fields): ApiObject {
  const metadata = objectNode({ name, namespace }, at(owner.node, 'metadata', 'name'));
  const node = objectNode({ apiVersion: 'v1', kind, metadata, ...fields });
  return { group: '', version: 'v1', kind, name, namespace, node, madeBy: `${owner.kind} ${owner.name}` };
}

/** `ports` has the TCP ports by name. */
export function madeService(
  owner: ApiObject,
  namespace: string,
  name: string,
  ports: Iterable<readonly [string, number]>,
): ApiObject {
  const list = listNode(Array.from(ports, ([portName, port]) => objectNode({ name: portName, port })));
  return madeObject(owner, 'Service', namespace, name, { spec: objectNode({ ports: list }) });
}

export const madeSecret = (
  owner: ApiObject,
  namespace: string,
  name: string,
  data: Iterable<readonly [string, Scalar]>,
): ApiObject => madeObject(owner, 'Secret', namespace, name, { stringData: mapNode(data) });

/** The API server's first complaint about the resources of a pod spec that a controller sends in `subject`. */
export function checkResources(spec: Node | undefined, subject: string, { settings }: Cluster): Finding | undefined {
  const check = new Validator(subject, settings);
  for (const list of CONTAINER_LISTS) {
    for (const [index, container] of itemsAt(spec, list).entries()) {
      validateResources(check, at(container, 'resources'), `spec.template.spec.${list}[${index}].resources`);
    }
  }
  return check.findings[0];
}

/** What the controller `system` had to say about this container when it made it. */
export function controllerFindings(system: string, { pod: { workload }, spec }: Outcome): readonly Finding[] {
  return (workload.system === system && workload.findingsByContainer?.get(textAt(spec, 'name') ?? '')) || [];
}
