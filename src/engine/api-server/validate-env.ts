import { asEnvEntry } from '../model/env-entry.ts';
import { defineRule } from '../model/finding.ts';
import { at, entriesAt, itemsAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import {
  annotationKey,
  dataKey,
  dnsSubdomain,
  envNameCheck,
  labelKey,
  relaxedEnvName,
  relaxedNames,
  strictEnvName,
} from './names.ts';
import { canonical, quantityOf } from './quantity.ts';
import { kubernetesReleases, releaseDiffers, restsOn } from './releases.ts';
import type { Validator } from './validator.ts';

const rule = defineRule(
  'invalid-env',
  'error',
  'The API server refuses an entry of `env` or `envFrom`.',
  'Give each `env` entry a valid `name` and either `value` or `valueFrom`, and each `envFrom` entry one source.',
);

const hostIps = kubernetesReleases.change(
  '1.29',
  'fieldRef can read status.hostIPs, and init containers can be sidecars.',
);
const fileKeyRefs = kubernetesReleases.change(
  '1.35',
  'fileKeyRef works. 1.34 knows the field but drops it, and then refuses the empty valueFrom.',
);

const FIELD_PATHS = [
  ...['metadata.name', 'metadata.namespace', 'metadata.uid', 'spec.nodeName', 'spec.serviceAccountName'],
  ...['status.hostIP', 'status.hostIPs', 'status.podIP', 'status.podIPs'],
];
/** Paths that other uses of the downward API know, for which the complaint is another one. */
const OTHER_PATHS = [
  'metadata.labels',
  'metadata.annotations',
  'spec.restartPolicy',
  'spec.schedulerName',
  'status.phase',
];
const SIZE_DIVISORS = ['1', '1k', '1M', '1G', '1T', '1P', '1E', '1Ki', '1Mi', '1Gi', '1Ti', '1Pi', '1Ei'];

/** Splits `metadata.labels['app']`. */
export function subscriptOf(fieldPath: string): { map: 'labels' | 'annotations'; key: string } | undefined {
  const [, map, key] = /^metadata\.(labels|annotations)\['(.*)'\]$/s.exec(fieldPath) ?? [];
  return key === undefined ? undefined : { map: map === 'labels' ? 'labels' : 'annotations', key };
}

function validateFieldRef(check: Validator, reference: Node, path: string): void {
  const fieldPath = textAt(reference, 'fieldPath');
  const where = at(reference, 'fieldPath');
  const version = textAt(reference, 'apiVersion') || 'v1';
  const subscript = subscriptOf(fieldPath ?? '');
  const fail = (complaint: string, remedy: string): void =>
    check.fail(where, `${path}.fieldPath`, complaint, {
      rule,
      summary: `env cannot read the field ${fieldPath}.`,
      remedy,
    });
  const unconvertible = `Invalid value: ${JSON.stringify(fieldPath)}: error converting fieldPath:`;
  if (!fieldPath) check.required(reference, `${path}.fieldPath`, { rule });
  else if (version !== 'v1') fail(`${unconvertible} unsupported pod version: ${version}`, 'Set apiVersion to v1.');
  else if (subscript)
    check.text(where, path, subscript.key, subscript.map === 'labels' ? labelKey : annotationKey, { rule });
  else if (fieldPath === 'status.hostIPs' && !hostIps.in(check.settings)) {
    fail("Forbidden: may not be set when feature gate 'PodHostIPs' is not enabled", 'Use status.hostIP before 1.29.');
  } else if (!FIELD_PATHS.includes(fieldPath) && fieldPath !== 'spec.host') {
    const supported = FIELD_PATHS.map((each) => `"${each}"`).join(', ');
    fail(
      OTHER_PATHS.includes(fieldPath)
        ? `Unsupported value: "${fieldPath}": supported values: ${supported}`
        : `${unconvertible} field label not supported: ${fieldPath}`,
      `Use metadata.labels['key'], metadata.annotations['key'] or one of ${FIELD_PATHS.join(', ')}.`,
    );
  }
}

function validateResourceRef(check: Validator, reference: Node, path: string): void {
  const resource = textAt(reference, 'resource');
  const kind = /^(?:limits|requests)\.(cpu$|memory$|ephemeral-storage$|hugepages-)/.exec(resource ?? '')?.[1];
  const divisor = quantityOf(at(reference, 'divisor'));
  const allowed = kind === 'cpu' ? ['1m', '1'] : SIZE_DIVISORS;
  if (!resource) check.required(reference, `${path}.resource`, { rule });
  else if (!kind) {
    const remedy = 'Use limits. or requests. with cpu, memory, ephemeral-storage or hugepages-<size>.';
    check.fail(at(reference, 'resource'), `${path}.resource`, `Unsupported value: "${resource}"`, { rule, remedy });
  } else if (divisor && divisor.nanos !== 0n && !allowed.includes(canonical(divisor))) {
    const values = allowed.join(kind === 'cpu' ? ' and ' : ', ');
    const complaint = `Invalid value: "${resource}": only divisor's values ${values} are supported with the ${kind === 'ephemeral-storage' ? 'local ephemeral storage' : kind.replace(/-$/, '')} resource`;
    check.fail(at(reference, 'divisor'), `${path}.divisor`, complaint, { rule });
  }
}

function validateKeyRef(check: Validator, reference: Node, path: string): void {
  check.name(reference, path, 'name', dnsSubdomain, { rule });
  check.name(reference, path, 'key', dataKey, { rule });
}

function validateFileRef(check: Validator, reference: Node, path: string, podSpec: Node): void {
  check.name(reference, path, 'key', envNameCheck(check.settings), { rule });
  if (!textAt(reference, 'path')) check.required(reference, `${path}.path`, { rule });
  const volume = textAt(reference, 'volumeName');
  if (!itemsAt(podSpec, 'volumes').some((each) => textAt(each, 'name') === volume)) {
    check.fail(reference, `${path}.volumeName`, `Not found: "${volume ?? ''}"`, { rule });
  }
}

const WHOLE_SOURCES = ['configMapRef', 'secretRef'];
const SOURCES = new Map([
  ['fieldRef', validateFieldRef],
  ['resourceFieldRef', validateResourceRef],
  ['configMapKeyRef', validateKeyRef],
  ['secretKeyRef', validateKeyRef],
  ['fileKeyRef', validateFileRef],
]);

/** True where the only source is a `…Ref` that no list of sources has yet. Decoding has warned of it. */
function hasNewerSource({ settings }: Validator, holder: Node): boolean {
  const sources = [...entriesAt(holder).keys()].filter((key) => key.endsWith('Ref'));
  return (
    !settings.complete && sources.length > 0 && !sources.some((key) => SOURCES.has(key) || WHOLE_SOURCES.includes(key))
  );
}

function validateValueFrom(check: Validator, entry: Node, valueFrom: Node, path: string, podSpec: Node): void {
  const variable = textAt(entry, 'name');
  const subject = variable || 'an entry without a name';
  const fail = (complaint: string, summary: string, remedy: string): void =>
    check.fail(valueFrom, path, `Invalid value: "": ${complaint}`, { rule, summary, remedy, variable });
  const file = at(valueFrom, 'fileKeyRef');
  if (file) {
    const summary = `fileKeyRef works from Kubernetes ${fileKeyRefs.from}; older releases refuse the whole object.`;
    check.findings.push(...restsOn(fileKeyRefs, check.settings, file, summary, variable));
  }
  let count = hasNewerSource(check, valueFrom) ? 1 : 0;
  SOURCES.forEach((validate, key) => {
    const reference = at(valueFrom, key);
    if (!reference || (reference === file && !fileKeyRefs.in(check.settings))) return;
    validate(check, reference, `${path}.${key}`, podSpec);
    count += 1;
  });
  // A strategic merge patch adds its own key beside the base's, so these two faults often come from one.
  const isPatched = (valueFrom.writer ?? at(entry, 'value')?.writer) && !asEnvEntry(entry)?.label;
  const remedy = isPatched ? 'In the patch, set the other one to null.' : 'Keep one of them.';
  if (count === 0) {
    fail(
      'must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`',
      `The valueFrom of ${subject} has no source that this release knows.`,
      file ? 'fileKeyRef needs Kubernetes 1.35, or the EnvFiles feature gate.' : 'Check the indentation below it.',
    );
  } else if (textAt(entry, 'value')) {
    fail(
      'may not be specified when `value` is not empty',
      `${variable || 'An entry'} has both value and valueFrom.`,
      remedy,
    );
  } else if (count > 1) {
    fail(
      'may not have more than one field specified at a time',
      `The valueFrom of ${subject} has two sources.`,
      remedy,
    );
  }
}

function validateEnvName(check: Validator, entry: Node, path: string, key: 'name' | 'prefix'): void {
  const text = textAt(entry, key) ?? '';
  if (!text) {
    const remedy = 'Each variable is one item: a dash before name, and none before value or valueFrom.';
    check.required(entry, `${path}.${key}`, { rule, summary: 'This entry of env has no name.', remedy });
    return;
  }
  if (!strictEnvName(text)) return;
  const isValidLater = !relaxedEnvName(text);
  const code = /[^ -~]/u.exec(text)?.[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  const unprintable = code && `It has the character U+${code}, which may be invisible. Type the ${key} again.`;
  const remedy = isValidLater ? `Kubernetes accepts it from ${relaxedNames.from}.` : unprintable;
  check.name(entry, path, key, envNameCheck(check.settings), { rule, remedy });
  if (!isValidLater || !relaxedNames.in(check.settings)) return;
  check.findings.push(
    releaseDiffers({
      at: headOriginOf(at(entry, key)),
      summary: `The ${key} ${text} is valid from Kubernetes ${relaxedNames.from}; older releases refuse the whole object.`,
      remedy: 'For those, use only letters, digits, _, - and ., with no digit first.',
      variable: key === 'name' ? text : undefined,
    }),
  );
}

export function validateEnv(check: Validator, container: Node, path: string, podSpec: Node): void {
  itemsAt(container, 'env').forEach((entry, index) => {
    validateEnvName(check, entry, `${path}.env[${index}]`, 'name');
    const valueFrom = at(entry, 'valueFrom');
    if (valueFrom) validateValueFrom(check, entry, valueFrom, `${path}.env[${index}].valueFrom`, podSpec);
  });
  for (const [index, entry] of itemsAt(container, 'envFrom').entries()) {
    if (textAt(entry, 'prefix')) validateEnvName(check, entry, `${path}.envFrom[${index}]`, 'prefix');
    const keys = WHOLE_SOURCES.filter((key) => at(entry, key));
    for (const key of keys) {
      // The API server checks this name as if a suffix might follow, so a dash may end it.
      const prefixName = (name: string): string | undefined => dnsSubdomain(name.replace(/(?<=.)-$/, 'a'));
      check.name(at(entry, key), `${path}.envFrom[${index}].${key}`, 'name', prefixName, { rule });
    }
    if (keys.length === 1 || hasNewerSource(check, entry)) continue;
    const complaint = keys.length
      ? 'may not have more than one field specified at a time'
      : 'must specify one of: `configMapRef` or `secretRef`';
    const summary = 'An envFrom entry needs exactly one of configMapRef and secretRef.';
    const remedy = 'Begin each source with a dash of its own, and put its prefix in the same entry.';
    check.fail(entry, `${path}.envFrom`, `Invalid value: "": ${complaint}`, { rule, summary, remedy });
  }
}
