import { at, entriesAt, itemsAt, type Node, numberAt, textAt } from '../model/node.ts';
import { hasField } from './decode.ts';
import { dnsLabel, portName } from './names.ts';
import { canonical, resourceAmountOf } from './quantity.ts';
import type { Validator } from './validator.ts';

export const PROTOCOLS = ['SCTP', 'TCP', 'UDP'];
const STANDARD_RESOURCE = /^(?:cpu|memory|ephemeral-storage|hugepages-.*|.*\/.*)$/;
/** Huge pages and extended resources cannot be overcommitted. */
const RESERVED_WHOLE = /^hugepages-|^(?!.*kubernetes\.io\/).*\//;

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
  if (!resources) return;
  for (const side of ['limits', 'requests']) {
    for (const [name, node] of entriesAt(resources, side)) {
      const amount = resourceAmountOf(node);
      const limit = side === 'requests' ? resourceAmountOf(at(resources, 'limits', name)) : undefined;
      if (!STANDARD_RESOURCE.test(name)) {
        const remedy = 'Use cpu, memory, ephemeral-storage, hugepages-<size>, or a name with a domain.';
        check.fail(
          node,
          `${path}.${side}[${name}]`,
          `Invalid value: "${name}": must be a standard resource type or fully qualified`,
          { remedy },
        );
      } else if (amount && amount.nanos < 0n) {
        check.fail(
          node,
          `${path}.${side}[${name}]`,
          `Invalid value: "${node.type === 'scalar' ? node.text : ''}": must be greater than or equal to 0`,
        );
      } else if (side === 'requests' && amount && !limit && RESERVED_WHOLE.test(name)) {
        check.required(node, `${path}.limits`, { summary: `A request for ${name} needs an equal limit.` });
      } else if (amount && limit && amount.nanos > limit.nanos) {
        const complaint = `Invalid value: "${canonical(amount)}": must be less than or equal to ${name} limit of ${canonical(limit)}`;
        check.fail(node, `${path}.requests`, complaint, { summary: `The ${name} request is above its limit.` });
      }
    }
  }
}

function validateMounts(check: Validator, container: Node, path: string, volumes: ReadonlySet<unknown>): void {
  const taken = new Set<string | undefined>();
  for (const [index, mount] of itemsAt(container, 'volumeMounts').entries()) {
    const name = textAt(mount, 'name');
    const target = textAt(mount, 'mountPath');
    const targetPath = `${path}.volumeMounts[${index}].mountPath`;
    if (!target) check.required(mount, targetPath);
    else if (taken.has(target))
      check.fail(at(mount, 'mountPath'), targetPath, `Invalid value: "${target}": must be unique`);
    taken.add(target);
    if (!name) check.required(mount, `${path}.volumeMounts[${index}].name`);
    if (!name || volumes.has(name)) continue;
    const summary = `The container mounts ${name}, and the pod has no such volume.`;
    check.fail(at(mount, 'name') ?? mount, `${path}.volumeMounts[${index}].name`, `Not found: "${name}"`, { summary });
  }
}

function validateProbes(check: Validator, container: Node, path: string): void {
  for (const key of ['livenessProbe', 'readinessProbe', 'startupProbe']) {
    const probe = at(container, key);
    if (!probe) continue;
    const runsOnce = /initContainers\[\d+\]$/.test(path) && textAt(container, 'restartPolicy') !== 'Always';
    const [first, second] = ['exec', 'httpGet', 'tcpSocket', 'grpc'].filter((handler) => at(probe, handler));
    // A key that the schema lacks may be a newer release's handler.
    const isFamiliar = [...entriesAt(probe).keys()].every((field) => hasField('Probe', field));
    if (runsOnce)
      check.fail(probe, `${path}.${key}`, 'Forbidden: may not be set for init containers without restartPolicy=Always');
    else if (second)
      check.fail(at(probe, second), `${path}.${key}.${second}`, 'Forbidden: may not specify more than 1 handler type');
    else if (!first && isFamiliar) check.fail(probe, `${path}.${key}`, 'Required value: must specify a handler type');
  }
}

export function validateContainer(
  check: Validator,
  container: Node,
  path: string,
  volumes: ReadonlySet<unknown>,
): void {
  check.name(container, path, 'name', dnsLabel);
  check.name(container, path, 'image', (text) =>
    text.trim() === text ? undefined : 'must not have leading or trailing whitespace',
  );
  check.oneOf(container, path, 'imagePullPolicy', ['Always', 'IfNotPresent', 'Never']);
  const ports = itemsAt(container, 'ports');
  check.uniqueNames(ports, `${path}.ports`);
  for (const [index, port] of ports.entries()) {
    validatePortNumber(check, port, `${path}.ports[${index}]`, 'containerPort');
    check.oneOf(port, `${path}.ports[${index}]`, 'protocol', PROTOCOLS);
    if (textAt(port, 'name')) check.name(port, `${path}.ports[${index}]`, 'name', portName);
  }
  validateMounts(check, container, path, volumes);
  validateProbes(check, container, path);
  validateResources(check, at(container, 'resources'), `${path}.resources`);
}
