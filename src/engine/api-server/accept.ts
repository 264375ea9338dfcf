import type { Caches } from '../model/caches.ts';
import { type ApiObject, typeOf } from '../model/cluster.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { at, itemsAt, type MapNode, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import { decrypted, encryptedFinding, hasSopsField, isWhollyEncrypted } from '../read/sops.ts';
import type { CheckedSettings } from '../scenario.ts';
import { decode } from './decode.ts';
import { namespaceFinding } from './flux-apply.ts';
import { checkKind, intendedType, isBuiltInGroup, isClusterWide } from './kinds.ts';
import { dnsLabel, dnsSubdomain } from './names.ts';
import { settleNullData } from './null-data.ts';
import { checkServerSide } from './server-side.ts';
import { validateData } from './validate-data.ts';
import { validateLimitRange } from './validate-limit-range.ts';
import { CONTAINER_LISTS, validatePodEnv } from './validate-pod.ts';
import { validateService, validateServiceName } from './validate-service.ts';
import { TEMPLATE_PATHS, validateWorkload } from './validate-workload.ts';
import { Validator } from './validator.ts';

const missingName = defineRule(
  'missing-name',
  'error',
  'An object has no `metadata.name`.',
  'Set `metadata.name`. An object with only a `generateName` needs `kubectl create`.',
);

/** More errors than this in one object are as good as one. */
const MOST_FINDINGS = 50;
const DECODED_TYPES = new Set([...TEMPLATE_PATHS.keys(), 'Service', 'ConfigMap', 'Secret', 'LimitRange']);

export interface Accepted {
  readonly object: ApiObject;
  readonly type: string;
  /** Equal for two definitions of one object. */
  readonly key: string | ApiObject;
  readonly findings: readonly Finding[];
}

/** The custom resources that the cluster serves, each with whether it is cluster-wide. */
export type CustomTypes = ReadonlyMap<string, boolean>;

export const firstError = (findings: readonly Finding[]): Finding | undefined =>
  findings.find((finding) => finding.severity === 'error');

/** Checks the env of a pod spec whose other fields are not ours to judge: a fragment's, or a custom resource's. */
export function checkEnvOnly(
  spec: MapNode,
  path: readonly string[],
  subject: string,
  settings: CheckedSettings,
): Finding[] {
  const fields = { env: '[]EnvVar', envFrom: '[]EnvFromSource', command: '[]string', args: '[]string' };
  const decoded = CONTAINER_LISTS.flatMap((list) =>
    itemsAt(spec, list).flatMap((container, index) =>
      Object.entries(fields).flatMap(([field, type]) => {
        const node = at(container, field);
        return node ? decode(node, type, settings, [...path, list, index, field]) : [];
      }),
    ),
  );
  if (firstError(decoded)) return decoded;
  const check = new Validator(subject, settings);
  validatePodEnv(check, spec, path.join('.'));
  return [...decoded, ...check.findings];
}

function validate({ node, kind, name, namespace }: ApiObject, type: string, settings: CheckedSettings): Finding[] {
  const check = new Validator(`${type} "${name}"`, settings);
  const metadata = at(node, 'metadata');
  if (name && kind === 'Service') validateServiceName(check, metadata, name);
  else if (name) check.name(metadata, 'metadata', 'name', dnsSubdomain);
  check.text(at(metadata, 'namespace') ?? metadata, 'metadata.namespace', namespace, dnsLabel);
  check.metadata(metadata, 'metadata');
  const templatePath = TEMPLATE_PATHS.get(type);
  if (templatePath) validateWorkload(check, node, kind, templatePath);
  else if (type === 'Service') validateService(check, node);
  else if (type === 'LimitRange') validateLimitRange(check, node);
  else validateData(check, node, kind);
  return check.findings;
}

function checkName({ node, kind, name, group }: ApiObject, settings: CheckedSettings): Finding | undefined {
  // Tools such as kind and Skaffold keep their settings in nameless objects, which nobody applies.
  if (name || (!settings.complete && !isBuiltInGroup(group))) return undefined;
  const prefix = textAt(node, 'metadata', 'generateName');
  return missingName({
    at: headOriginOf(at(node, 'metadata') ?? node),
    // `kubectl create`, Helm hooks and Argo CD all take such an object, so it is no fault of the manifest.
    severity: prefix && !settings.complete ? 'info' : 'error',
    summary: prefix
      ? `This ${kind} has only a generateName, which kubectl apply refuses.`
      : `This ${kind} has no name.`,
    remedy: prefix ? 'Use kubectl create, or give it a name.' : 'Set metadata.name.',
    realError: prefix ? `from ${prefix}: cannot use generate name with apply` : 'resource name may not be empty',
  });
}

/** Helm's client-side install asks for no strict decoding. */
function asDropped(finding: Finding): Finding {
  if (finding.rule !== 'unknown-field') return finding;
  const { realError: _, ...rest } = finding;
  const summary = `${finding.summary.replace(/\. Unless yours.*/, '.')} Helm 3 installs the object without it.`;
  return { ...rest, severity: 'warning', summary, message: [summary, finding.remedy].join(' ').trim() };
}

function judge(
  object: ApiObject,
  apiVersion: string,
  isDefined: boolean,
  isStrict: boolean,
  settings: CheckedSettings,
): Finding[] {
  const { node, fragment } = object;
  const type = typeOf(object);
  if (fragment) return checkEnvOnly(at(node, 'spec') as MapNode, ['spec'], `the pasted ${fragment}`, settings);
  const early = [
    checkKind(node, apiVersion, textAt(node, 'kind') ?? '', isDefined, settings),
    checkName(object, settings),
  ];
  const findings = early.filter((finding) => finding !== undefined);
  if (firstError(findings)) return findings;
  if (!DECODED_TYPES.has(type)) {
    const maps = ['labels', 'annotations'].map((key) => [key, at(node, 'metadata', key)] as const);
    return [
      ...findings,
      ...maps.flatMap(([key, map]) => (map ? decode(map, '{}string', settings, ['metadata', key]) : [])),
    ];
  }
  // The schema is today's, and the beta versions of workloads had fields of their own.
  const strict = decode(node, object.kind, object.version === 'v1' ? settings : { ...settings, complete: false });
  const decoded = isStrict ? strict : strict.map(asDropped);
  return [...findings, ...decoded, ...(firstError(decoded) ? [] : validate(object, type, settings))];
}

function acceptAnew(manifest: Manifest, customTypes: CustomTypes, settings: CheckedSettings): Accepted {
  const apiVersion = textAt(manifest.node, 'apiVersion') ?? '';
  const { group, kind } = intendedType(apiVersion, textAt(manifest.node, 'kind') ?? '');
  const type = typeOf({ group, kind });
  const findings: Finding[] = [];
  const hasData = type === 'ConfigMap' || type === 'Secret';
  const plain = decrypted(manifest.node);
  if (hasSopsField(manifest.node)) findings.push(encryptedFinding(manifest.node));
  const node = hasData ? settleNullData({ ...manifest, node: plain }, settings, findings) : plain;
  const hasNamespace = !(customTypes.get(type) ?? isClusterWide(apiVersion, kind));
  // Each edit reads all objects again, and V8 is several times slower with objects that began as a spread.
  const object: ApiObject = {
    node,
    formerNames: manifest.formerNames,
    unsent: manifest.unsent,
    fragment: manifest.fragment,
    mayBeChangedBy: manifest.mayBeChangedBy,
    settledKeys: manifest.settledKeys,
    group,
    kind,
    version: apiVersion.slice(apiVersion.indexOf('/') + 1),
    name: textAt(node, 'metadata', 'name') ?? '',
    namespace: hasNamespace
      ? textAt(node, 'metadata', 'namespace') || manifest.defaultNamespace || settings.namespace
      : '',
    moreKeys:
      textAt(node, 'type') === 'kubernetes.io/service-account-token'
        ? 'The cluster fills a service account token Secret.'
        : manifest.moreKeys,
  };
  const isServerSide = settings.serverSideApply ?? manifest.serverSide;
  if (isServerSide) findings.push(...checkServerSide(object));
  const lacksNamespace = namespaceFinding(manifest, object);
  if (lacksNamespace) findings.push(lacksNamespace);
  // What follows a syntax error may be half an object, whose faults would only bury the real one.
  const all = manifest.unsent
    ? []
    : [
        ...(isWhollyEncrypted(manifest.node)
          ? []
          : judge(object, apiVersion, customTypes.has(type), isServerSide || !manifest.isSentByHelm, settings)),
        ...findings,
      ];
  const refusal = manifest.unsent ?? firstError(all);
  const key = object.name && !object.fragment ? `${type}/${object.namespace}/${object.name}` : object;
  return { type, key, object: refusal ? { ...object, refusal } : object, findings: all.slice(0, MOST_FINDINGS) };
}

interface Known extends Accepted {
  readonly manifest: Manifest;
  readonly settings: CheckedSettings;
  readonly isClusterWide: boolean | undefined;
}

/** Builders make their manifests anew around the same nodes. */
const isSameManifest = (a: Manifest, b: Manifest): boolean =>
  a === b ||
  (Object.keys({ ...a, ...b }) as (keyof Manifest)[]).every(
    (key) => a[key] === b[key] || JSON.stringify(a[key]) === JSON.stringify(b[key]),
  );

/** Sends one manifest to the API server. An unchanged manifest gives the same object again. */
export function accept(
  manifest: Manifest,
  customTypes: CustomTypes,
  settings: CheckedSettings,
  caches: Caches,
): Accepted {
  return caches.recent<Known>(accept, manifest.node).get(
    (known) =>
      known.settings === settings &&
      known.isClusterWide === customTypes.get(known.type) &&
      isSameManifest(known.manifest, manifest),
    () => {
      const { object, type, key, findings } = acceptAnew(manifest, customTypes, settings);
      return { object, type, key, findings, manifest, settings, isClusterWide: customTypes.get(type) };
    },
  );
}
