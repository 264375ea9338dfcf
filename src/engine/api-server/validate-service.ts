import { at, itemsAt, type MapNode, type Node, numberAt, scalarAt, textAt } from '../model/node.ts';
import { dnsLabel, portName, relaxedServiceNames, serviceNameCheck } from './names.ts';
import { restsOn } from './releases.ts';
import { PROTOCOLS, validatePortNumber } from './validate-container.ts';
import type { Validator } from './validator.ts';

const ADDRESS = /^(?:None|(?:(?:25[0-5]|2[0-4]\d|[01]?\d?\d)(?:\.(?!$)|$)){4}|[\da-fA-F.]*:[\da-fA-F:.]+)$/;

/** The API server's complaint about a Service's address, which is what its links hold. */
function addressFault(spec: Node | undefined, type: string | undefined): string | undefined {
  const address = textAt(spec, 'clusterIP');
  const [first, family] = ['clusterIPs', 'ipFamilies'].map((key) => textAt(itemsAt(spec, key)[0]));
  if (!address) return first && 'must be empty when `clusterIP` is not specified';
  if (first && first !== address) return 'first value must match `clusterIP`';
  if (type === 'ExternalName') return 'may not be set for ExternalName services';
  if (!ADDRESS.test(address)) return 'must be a valid IP address';
  if (address === 'None')
    return type === 'NodePort' || type === 'LoadBalancer' ? `may not be set to 'None' for ${type} services` : undefined;
  const isOfFamily = !family || address.includes(':') === (family === 'IPv6');
  return isOfFamily ? undefined : `expected an ${family} value as indicated by \`ipFamilies[0]\``;
}

export function validateServiceName(check: Validator, metadata: Node | undefined, name: string): void {
  const needsRelaxing = /^\d/.test(name) && !dnsLabel(name);
  const remedy = needsRelaxing ? `Kubernetes accepts a digit first from ${relaxedServiceNames.from}.` : undefined;
  check.name(metadata, 'metadata', 'name', serviceNameCheck(check.settings), { remedy });
  if (!needsRelaxing) return;
  const summary = `A Service’s name may begin with a digit from Kubernetes ${relaxedServiceNames.from}; older releases refuse ${name}.`;
  check.findings.push(...restsOn(relaxedServiceNames, check.settings, at(metadata, 'name'), summary));
}

export function validateService(check: Validator, object: MapNode): void {
  const spec = at(object, 'spec');
  const ports = itemsAt(spec, 'ports');
  const type = textAt(spec, 'type');
  const address = textAt(spec, 'clusterIP');
  check.oneOf(spec, 'spec', 'type', ['ClusterIP', 'ExternalName', 'LoadBalancer', 'NodePort']);
  check.labels(at(spec, 'selector'), 'spec.selector');
  if (type === 'ExternalName' && !textAt(spec, 'externalName')) check.required(spec, 'spec.externalName');
  if (ports.length === 0 && address !== 'None' && type !== 'ExternalName') check.required(spec ?? object, 'spec.ports');
  const fault = addressFault(spec, type);
  if (fault) {
    const given = at(spec, address ? 'clusterIP' : 'clusterIPs');
    check.fail(given, 'spec.clusterIPs[0]', `Invalid value: "${address ?? ''}": ${fault}`);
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
