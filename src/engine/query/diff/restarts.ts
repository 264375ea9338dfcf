import { fingerprintOf } from '../../model/fingerprint.ts';
import type { Json } from '../../model/node.ts';
import type { Container, JsonObject, Report } from '../../report.ts';

/** Their controllers replace the pods when the template changes. */
const ROLLING_KINDS = new Set(['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout']);
/** These keep their pods whatever the template says. */
const KEEPING_KINDS = new Set(['ReplicaSet', 'ReplicationController']);
/** Annotations that ask a controller to restart the pods when a ConfigMap or Secret changes. */
const RELOADER = /(?:reloader\.stakater\.com\/(?:auto|search|reload)|wave\.pusher\.com\/update-on-config-change)$/;

const isObject = (json: Json | undefined): json is JsonObject =>
  typeof json === 'object' && json !== null && !Array.isArray(json);

const field = (json: Json | undefined, ...path: readonly string[]): Json | undefined =>
  path.reduce((each, key) => (isObject(each) ? each[key] : undefined), json);

function ownerOf({ manifests }: Report, { kind, workload, namespace }: Container): JsonObject | undefined {
  return manifests.findLast(
    (each) =>
      each.kind === kind &&
      field(each, 'metadata', 'name') === workload &&
      (field(each, 'metadata', 'namespace') ?? namespace) === namespace,
  );
}

function hasReloader(owner: JsonObject): boolean {
  return [owner, field(owner, 'spec', 'template')].some((each) =>
    Object.entries(field(each, 'metadata', 'annotations') ?? {}).some(
      ([key, value]) => RELOADER.test(key) && value !== 'false',
    ),
  );
}

/** Whether applying the later revision replaces a container's running pods. Undefined where the files do not tell. */
export function restartsPods(before: Report, old: Container, after: Report, now: Container): boolean | undefined {
  if (old.kind !== now.kind || old.workload !== now.workload || old.namespace !== now.namespace) return true;
  const [was, is] = [ownerOf(before, old), ownerOf(after, now)];
  if (!was || !is) return undefined;
  if (now.kind === 'Pod') return fingerprintOf(was.spec) === fingerprintOf(is.spec) ? false : undefined;
  if (KEEPING_KINDS.has(now.kind)) return false;
  if (!ROLLING_KINDS.has(now.kind)) return undefined;
  if (field(is, 'spec', 'updateStrategy', 'type') === 'OnDelete' || field(is, 'spec', 'paused') === true) return false;
  if (fingerprintOf(field(was, 'spec', 'template')) !== fingerprintOf(field(is, 'spec', 'template'))) return true;
  return hasReloader(is) ? undefined : false;
}
