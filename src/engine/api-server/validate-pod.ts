import { at, booleanAt, entriesAt, itemsAt, type Node, textAt } from '../model/node.ts';
import { listed } from '../model/prose.ts';
import { hasField } from './decode.ts';
import { dnsLabel, dnsSubdomain } from './names.ts';
import { canonical, resourceAmountOf } from './quantity.ts';
import { kubernetesReleases, restsOn } from './releases.ts';
import { validateContainer, validateResources } from './validate-container.ts';
import { validateEnv } from './validate-env.ts';
import type { Validator } from './validator.ts';

export const CONTAINER_LISTS = ['initContainers', 'containers'] as const;

/** Ephemeral containers join a pod that runs, so neither controllers nor admission see them. */
export const ALL_CONTAINER_LISTS = [...CONTAINER_LISTS, 'ephemeralContainers'] as const;

export const hostnameOverrides = kubernetesReleases.change(
  '1.35',
  'hostnameOverride gives HOSTNAME. 1.34 knows the field but drops it.',
);
const LONGEST_OVERRIDE = 64;

export const podLevelResources = kubernetesReleases.change(
  '1.34',
  'A limit in the pod’s own resources stands in for a container’s unset one. 1.32 and 1.33 drop that field.',
);

/** Checks each container's `env` and `envFrom`, which is all that can be said of a part of a pod. */
export function validatePodEnv(check: Validator, spec: Node, path: string): void {
  for (const list of ALL_CONTAINER_LISTS) {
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

/** An unset request copies the limit. */
const requestOf = (holder: Node, resource: string): Node | undefined =>
  at(holder, 'resources', 'requests', resource) ?? at(holder, 'resources', 'limits', resource);

/** Checks a pod's own `resources`, and its containers' against them. */
export function validatePodResources(check: Validator, spec: Node, path: string): void {
  if (!at(spec, 'resources') || !podLevelResources.in(check.settings)) return;
  validateResources(check, at(spec, 'resources'), `${path}.resources`);
  for (const resource of ['cpu', 'memory']) {
    const node = requestOf(spec, resource);
    const own = resourceAmountOf(node);
    const nanos = itemsAt(spec, 'containers').reduce(
      (sum, container) => sum + (resourceAmountOf(requestOf(container, resource))?.nanos ?? 0n),
      0n,
    );
    if (!own || nanos <= own.nanos) continue;
    const complaint = `Invalid value: "${canonical(own)}": must be greater than or equal to aggregate container requests of ${canonical({ ...own, nanos })}`;
    check.fail(node, `${path}.resources.requests[${resource}]`, complaint);
  }
  for (const [resource, node] of entriesAt(spec, 'resources', 'limits')) {
    if (resource === 'ephemeral-storage')
      check.fail(node, `${path}.resources.limits[${resource}]`, `Unsupported value: "${resource}"`);
    const most = resourceAmountOf(node);
    for (const [index, container] of itemsAt(spec, 'containers').entries()) {
      const limit = at(container, 'resources', 'limits', resource);
      const amount = resourceAmountOf(limit);
      if (!most || !amount || amount.nanos <= most.nanos) continue;
      const complaint = `Invalid value: "${canonical(amount)}": must be less than or equal to pod limits of ${canonical(most)}`;
      check.fail(limit, `${path}.resources.containers[${index}][${resource}].limits`, complaint);
    }
  }
}

function validateHostnameOverride(check: Validator, spec: Node, path: string): void {
  const [node, text] = [at(spec, 'hostnameOverride'), textAt(spec, 'hostnameOverride')];
  if (text === undefined || !hostnameOverrides.in(check.settings)) return;
  const field = `${path}.hostnameOverride`;
  for (const key of ['setHostnameAsFQDN', 'hostNetwork'])
    if (booleanAt(spec, key)) check.fail(node, field, `Forbidden: may not be specified when ${key} is true`);
  if (text.length > LONGEST_OVERRIDE)
    check.fail(node, field, `Too long: may not be more than ${LONGEST_OVERRIDE} bytes`);
  check.text(node, field, text, dnsSubdomain);
  const summary = `hostnameOverride gives HOSTNAME from Kubernetes ${hostnameOverrides.from}; 1.34 drops the field, and older releases refuse it.`;
  check.findings.push(...restsOn(hostnameOverrides, check.settings, node, summary, 'HOSTNAME'));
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
  validatePodResources(check, spec, path);
  validateHostnameOverride(check, spec, path);
  check.oneOf(spec, path, 'restartPolicy', ['Always', 'OnFailure', 'Never']);
  if (textAt(spec, 'serviceAccountName')) check.name(spec, path, 'serviceAccountName', dnsSubdomain);
  for (const key of ['hostname', 'subdomain']) if (textAt(spec, key)) check.name(spec, path, key, dnsLabel);
}
