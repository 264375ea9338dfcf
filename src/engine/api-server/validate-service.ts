import { at, itemsAt, type MapNode, numberAt, scalarAt, textAt } from '../model/node.ts';
import { dnsLabel, portName } from './names.ts';
import { PROTOCOLS, validatePortNumber } from './validate-container.ts';
import type { Validator } from './validator.ts';

const ADDRESS = /^(None|(\d{1,3}\.){3}\d{1,3}|[\da-f.]*:[\da-f:.]+)$/i;

export function validateService(check: Validator, object: MapNode): void {
  const spec = at(object, 'spec');
  const ports = itemsAt(spec, 'ports');
  const type = textAt(spec, 'type');
  const address = textAt(spec, 'clusterIP');
  check.oneOf(spec, 'spec', 'type', ['ClusterIP', 'ExternalName', 'LoadBalancer', 'NodePort']);
  check.labels(at(spec, 'selector'), 'spec.selector');
  if (type === 'ExternalName' && !textAt(spec, 'externalName')) check.required(spec, 'spec.externalName');
  if (ports.length === 0 && address !== 'None' && type !== 'ExternalName') check.required(spec ?? object, 'spec.ports');
  if (address && !ADDRESS.test(address)) {
    check.fail(at(spec, 'clusterIP'), 'spec.clusterIPs[0]', `Invalid value: "${address}": must be a valid IP address`);
  } else if (address === 'None' && (type === 'NodePort' || type === 'LoadBalancer')) {
    check.fail(
      at(spec, 'clusterIP'),
      'spec.clusterIPs[0]',
      `Invalid value: "None": may not be set to 'None' for ${type} services`,
    );
  }
  check.uniqueNames(ports, 'spec.ports');
  const taken = new Set<string>();
  for (const [index, port] of ports.entries()) {
    const path = `spec.ports[${index}]`;
    if (ports.length > 1 || textAt(port, 'name')) check.name(port, path, 'name', dnsLabel);
    validatePortNumber(check, port, path, 'port');
    check.oneOf(port, path, 'protocol', PROTOCOLS);
    const target = scalarAt(port, 'targetPort')?.value;
    if (target && typeof target === 'string') check.name(port, path, 'targetPort', portName);
    else if (target) validatePortNumber(check, port, path, 'targetPort');
    if (numberAt(port, 'nodePort') && (type || 'ClusterIP') === 'ClusterIP') {
      check.fail(at(port, 'nodePort'), `${path}.nodePort`, "Forbidden: may not be used when `type` is 'ClusterIP'");
    }
    const address = `${numberAt(port, 'port')}/${textAt(port, 'protocol') || 'TCP'}`;
    if (taken.has(address)) check.fail(port, path, `Duplicate value: ${address}`);
    taken.add(address);
  }
}
