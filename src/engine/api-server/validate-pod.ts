import { at, entriesAt, itemsAt, type Node, numberAt, textAt } from '../model/node.ts';
import { listed } from '../model/prose.ts';
import { hasField } from './decode.ts';
import { dnsLabel, dnsSubdomain, portName } from './names.ts';
import { canonical, quantityOf } from './quantity.ts';
import { validateEnv } from './validate-env.ts';
import type { Validator } from './validator.ts';

export const PROTOCOLS = ['SCTP', 'TCP', 'UDP'];
export const CONTAINER_LISTS = ['initContainers', 'containers'] as const;

export function validatePortNumber(check: Validator, port: Node, path: string, key: string): void {
  const number = numberAt(port, key) ?? 0;
  if (number >= 1 && number <= 65535) return;
  check.fail(
    at(port, key) ?? port,
    `${path}.${key}`,
    `Invalid value: ${number}: must be between 1 and 65535, inclusive`,
  );
}

export function validateResources(check: Validator, resources: Node | undefined, path: string): void {
  for (const side of ['limits', 'requests']) {
    for (const [name, node] of entriesAt(resources, side)) {
      const amount = quantityOf(node);
      const limit = side === 'requests' ? quantityOf(at(resources, 'limits', name)) : undefined;
      if (amount && amount.nanos < 0n) {
        check.fail(
          node,
          `${path}.${side}[${name}]`,
          `Invalid value: "${node.type === 'scalar' ? node.text : ''}": must be greater than or equal to 0`,
        );
      } else if (amount && limit && amount.nanos > limit.nanos) {
        const complaint = `Invalid value: "${canonical(amount)}": must be less than or equal to ${name} limit of ${canonical(limit)}`;
        check.fail(node, `${path}.requests`, complaint, { summary: `The ${name} request is above its limit.` });
      }
    }
  }
}

function validateContainer(check: Validator, container: Node, path: string, volumes: ReadonlySet<unknown>): void {
  check.name(container, path, 'name', dnsLabel);
  if (!textAt(container, 'image')) check.required(container, `${path}.image`);
  check.oneOf(container, path, 'imagePullPolicy', ['Always', 'IfNotPresent', 'Never']);
  const ports = itemsAt(container, 'ports');
  check.uniqueNames(ports, `${path}.ports`);
  for (const [index, port] of ports.entries()) {
    validatePortNumber(check, port, `${path}.ports[${index}]`, 'containerPort');
    check.oneOf(port, `${path}.ports[${index}]`, 'protocol', PROTOCOLS);
    if (textAt(port, 'name')) check.name(port, `${path}.ports[${index}]`, 'name', portName);
  }
  for (const [index, mount] of itemsAt(container, 'volumeMounts').entries()) {
    const name = textAt(mount, 'name');
    if (!textAt(mount, 'mountPath')) check.required(mount, `${path}.volumeMounts[${index}].mountPath`);
    if (volumes.has(name)) continue;
    const summary = `The container mounts ${name}, and the pod has no such volume.`;
    check.fail(at(mount, 'name') ?? mount, `${path}.volumeMounts[${index}].name`, `Not found: "${name}"`, { summary });
  }
  validateResources(check, at(container, 'resources'), `${path}.resources`);
}

/** Checks each container's `env` and `envFrom`, which is all that can be said of a part of a pod. */
export function validatePodEnv(check: Validator, spec: Node, path: string): void {
  for (const list of CONTAINER_LISTS) {
    for (const [index, container] of itemsAt(spec, list).entries()) {
      validateEnv(check, container, `${path}.${list}[${index}]`, spec);
    }
  }
}

function validateVolume(check: Validator, volume: Node, path: string): void {
  check.name(volume, path, 'name', dnsLabel);
  const sources = [...entriesAt(volume).keys()].filter(
    (key) => key !== 'name' && at(volume, key) && hasField('Volume', key),
  );
  const [, second] = sources;
  if (second) {
    const advice = {
      summary: `A volume has one source, and this one has ${listed(sources)}.`,
      remedy: 'Keep one; in a patch, set the other to null.',
    };
    check.fail(at(volume, second), `${path}.${second}`, 'Forbidden: may not specify more than 1 volume type', advice);
  }
  for (const [source, key] of [
    ['configMap', 'name'],
    ['secret', 'secretName'],
    ['persistentVolumeClaim', 'claimName'],
  ] as const) {
    if (at(volume, source) && !textAt(volume, source, key))
      check.required(at(volume, source), `${path}.${source}.${key}`);
  }
}

/** `claims` are the volumes that a controller adds to the pod. */
export function validatePodSpec(check: Validator, spec: Node, path: string, claims: readonly Node[] = []): void {
  validatePodEnv(check, spec, path);
  if (itemsAt(spec, 'containers').length === 0) check.required(spec, `${path}.containers`);
  const declared = itemsAt(spec, 'volumes');
  check.uniqueNames(declared, `${path}.volumes`);
  for (const [index, volume] of declared.entries()) validateVolume(check, volume, `${path}.volumes[${index}]`);
  const volumes = new Set([...declared, ...claims].map((volume) => textAt(volume, 'name')));
  const names = new Set<string>();
  for (const list of CONTAINER_LISTS.toReversed()) {
    const containers = itemsAt(spec, list);
    check.uniqueNames(containers, `${path}.${list}`, names);
    for (const [index, container] of containers.entries()) {
      validateContainer(check, container, `${path}.${list}[${index}]`, volumes);
    }
  }
  check.oneOf(spec, path, 'restartPolicy', ['Always', 'OnFailure', 'Never']);
  if (textAt(spec, 'serviceAccountName')) check.name(spec, path, 'serviceAccountName', dnsSubdomain);
  for (const key of ['hostname', 'subdomain']) if (textAt(spec, key)) check.name(spec, path, key, dnsLabel);
}
