import { defineRule, type Finding } from '../model/finding.ts';
import { at, type MapNode } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import { isAtLeast, minorOf } from '../model/release.ts';
import type { CheckedSettings } from '../scenario.ts';
import { nearMiss } from './decode.ts';
import { kubernetesReleases } from './releases.ts';
import { KINDS, NEWEST_SCHEMA, OLDEST_SCHEMA } from './schema.ts';

const unknownKind = defineRule(
  'unknown-kind',
  'error',
  'The cluster does not serve this kind in this `apiVersion`.',
  'Correct the `kind` or the `apiVersion`.',
);

const betaWorkloadsGone = kubernetesReleases.change(
  '1.16',
  'Workloads of extensions/v1beta1, apps/v1beta1 and apps/v1beta2 are refused.',
);
const betaCronJobsGone = kubernetesReleases.change('1.25', 'A CronJob of batch/v1beta1 is refused.');

const SERVED = Object.keys(KINDS).map((key) => key.split(' '));
const KIND_NAMES = new Set(SERVED.map(([, kind = '']) => kind));

const BY_KEY = new Map(Object.entries(KINDS));

const servedAs = (apiVersion: string, kind: string): (typeof KINDS)[string] | undefined =>
  BY_KEY.get(`${apiVersion} ${kind}`);

const versionsOf = (kind: string): string[] =>
  SERVED.flatMap(([apiVersion = '', served]) => (served === kind ? [apiVersion] : []));

export const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

const builtInGroups = new Set([...SERVED.map(([apiVersion = '']) => groupOf(apiVersion)), 'extensions']);

export const isBuiltInGroup = (group: string): boolean => builtInGroups.has(group);

export const isClusterWide = (apiVersion: string, kind: string): boolean => servedAs(apiVersion, kind)?.[2] === false;

/** The built-in kind that an object is or is meant to be, as a group and a kind. */
export function intendedType(apiVersion: string, kind: string): { group: string; kind: string } {
  const group = groupOf(apiVersion);
  // A custom resource's group always has a dot.
  if (group.includes('.') || servedAs(apiVersion, kind)) return { group, kind };
  const meant = KIND_NAMES.has(kind) ? kind : nearMiss(kind, KIND_NAMES);
  return meant ? { group: groupOf(versionsOf(meant)[0] ?? ''), kind: meant } : { group, kind };
}

/** Whether the chosen release serves a built-in kind; undefined where the schemas in hand cannot say. */
function isServed(apiVersion: string, kind: string, settings: CheckedSettings): boolean | undefined {
  if (/^(extensions|apps)\/v1beta[12]$/.test(apiVersion) && /^(Deployment|\w+Set)$/.test(kind)) {
    return !betaWorkloadsGone.in(settings);
  }
  if (apiVersion === 'batch/v1beta1' && kind === 'CronJob') return !betaCronJobsGone.in(settings);
  const [first, last] = servedAs(apiVersion, kind) ?? [];
  if (first === OLDEST_SCHEMA && last === NEWEST_SCHEMA) return true;
  const release = minorOf(kubernetesReleases.chosen(settings));
  if (first && last) {
    return (
      (first === OLDEST_SCHEMA || isAtLeast(release, first)) && (last === NEWEST_SCHEMA || isAtLeast(last, release))
    );
  }
  const isOutsideSchemas = !isAtLeast(release, OLDEST_SCHEMA) || !isAtLeast(NEWEST_SCHEMA, release);
  return isOutsideSchemas && /alpha|beta/.test(apiVersion) ? undefined : false;
}

/** `isDefined` says that a CustomResourceDefinition or a modelled system brings the kind. */
export function checkKind(
  node: MapNode,
  apiVersion: string,
  kind: string,
  isDefined: boolean,
  settings: CheckedSettings,
): Finding | undefined {
  const group = groupOf(apiVersion);
  if (isDefined || (isBuiltInGroup(group) && isServed(apiVersion, kind, settings) !== false)) return undefined;
  const meant = intendedType(apiVersion, kind).kind;
  const served = group.includes('.') ? undefined : versionsOf(meant).at(-1);
  if (!served && !settings.complete && group.includes('.')) return undefined;
  return unknownKind({
    severity: served || settings.complete ? undefined : 'warning',
    at: headOriginOf(at(node, meant === kind ? 'apiVersion' : 'kind')),
    summary: `Kubernetes ${kubernetesReleases.chosen(settings)} has no ${kind} in ${apiVersion}.`,
    remedy: served
      ? `Write kind ${meant} with apiVersion ${served}.`
      : group.includes('.')
        ? 'Add its CustomResourceDefinition, or turn `complete` off.'
        : 'Check the spelling. A custom resource’s apiVersion has a group with a dot.',
    realError: `no matches for kind "${kind}" in version "${apiVersion}"`,
  });
}
