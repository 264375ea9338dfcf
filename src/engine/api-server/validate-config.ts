import { at, entriesAt, itemsAt, type MapNode, numberAt, textAt } from '../model/node.ts';
import { dataKey, dnsLabel } from './names.ts';
import { PROTOCOLS, validatePortNumber } from './validate-pod.ts';
import type { Validator } from './validator.ts';

const MOST_DATA_BYTES = 1024 * 1024;

const KEYS_BY_SECRET_TYPE = new Map([
  ['kubernetes.io/tls', ['tls.crt', 'tls.key']],
  ['kubernetes.io/ssh-auth', ['ssh-privatekey']],
  ['kubernetes.io/dockerconfigjson', ['.dockerconfigjson']],
  ['kubernetes.io/dockercfg', ['.dockercfg']],
]);

export function validateData(check: Validator, object: MapNode, kind: string): void {
  let size = 0;
  for (const field of ['data', 'binaryData', 'stringData']) {
    const bytesPerCharacter = field === 'binaryData' || (field === 'data' && kind === 'Secret') ? 0.72 : 1;
    for (const [key, value] of entriesAt(object, field)) {
      size += (textAt(value)?.length ?? 0) * bytesPerCharacter;
      if (dataKey(key)) {
        const summary = `The key ${JSON.stringify(key)} is not allowed, so the whole ${kind} is refused.`;
        check.text(value, `data[${key}]`, key, dataKey, {
          summary,
          remedy: 'Use only letters, digits, -, _ and . in a key.',
        });
      }
      if (field === 'data' && entriesAt(object, 'binaryData').has(key)) {
        check.fail(value, `data[${key}]`, `Invalid value: "${key}": duplicate of key present in binaryData`);
      }
    }
  }
  if (size > MOST_DATA_BYTES) check.fail(object, 'data', `Too long: may not be more than ${MOST_DATA_BYTES} bytes`);
  for (const key of KEYS_BY_SECRET_TYPE.get(textAt(object, 'type') ?? '') ?? []) {
    if (!at(object, 'data', key) && !at(object, 'stringData', key)) check.required(at(object, 'type'), `data[${key}]`);
  }
}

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
    const address = `${numberAt(port, 'port')}/${textAt(port, 'protocol') || 'TCP'}`;
    if (taken.has(address)) check.fail(port, path, `Duplicate value: ${address}`);
    taken.add(address);
  }
}
