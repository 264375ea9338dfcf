import { listSystems } from '../../engine/catalog.ts';
import { parseRelease } from '../../engine/model/release.ts';
import type { Settings } from '../../engine/scenario.ts';
import { type Flags, UsageError } from '../usage.ts';

function release(
  flags: Flags,
  flag: 'kubernetes' | 'kustomize' | 'vcluster' | 'postgres-operator' | 'olm' | 'helm' | 'flux',
): string | undefined {
  const given = flags[flag];
  const parsed = given && parseRelease(given);
  if (given !== undefined && !parsed)
    throw new UsageError(`--${flag} takes a release number such as 1.2.3, not "${given}".`);
  return parsed;
}

function serverSide({ 'server-side': given = 'auto' }: Flags): boolean | undefined {
  if (!/^(?:true|false|auto)$/.test(given)) throw new UsageError(`--server-side takes true or false, not "${given}".`);
  return given === 'auto' ? undefined : given === 'true';
}

function buildEnv(assignments: readonly string[]): Record<string, string> {
  const entries = assignments.flatMap((assignment) => {
    const equals = assignment.indexOf('=');
    if (assignment === '' || equals === 0) throw new UsageError('--build-env takes NAME or NAME=VALUE.');
    if (equals > 0) return [[assignment.slice(0, equals), assignment.slice(equals + 1)]];
    return Object.hasOwn(process.env, assignment) ? [[assignment, process.env[assignment]]] : [];
  });
  return Object.fromEntries(entries);
}

function webhooks(ids: readonly string[]): readonly string[] {
  const known = listSystems().flatMap(({ id, activation }) => (activation === 'webhook' ? [id] : []));
  const stray = ids.find((id) => !known.includes(id));
  if (stray !== undefined) throw new UsageError(`--webhook takes ${known.join(' or ')}, not "${stray}".`);
  return ids;
}

/** The settings that the flags give, but for those that name paths. */
export function settingsFrom(flags: Flags): Settings {
  if (flags.namespace === '') throw new UsageError('--namespace takes a name.');
  const settings: Record<Exclude<keyof Settings, 'kustomizeRoot' | 'helmArgs' | 'images'>, unknown> = {
    namespace: flags.namespace,
    complete: flags.complete,
    kubernetes: release(flags, 'kubernetes'),
    kustomize: release(flags, 'kustomize'),
    buildEnv: flags['build-env'] && buildEnv(flags['build-env']),
    vcluster: release(flags, 'vcluster'),
    postgresOperator: release(flags, 'postgres-operator'),
    olm: release(flags, 'olm'),
    helm: release(flags, 'helm'),
    flux: release(flags, 'flux'),
    serverSideApply: serverSide(flags),
    destination: flags.destination,
    repository: flags.repository,
    webhooks: flags.webhook && webhooks(flags.webhook),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

export function imagePairs({ image = [] }: Flags): (readonly [image: string, path: string])[] {
  return image.map((pair) => {
    const [, name, path] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
    if (!name || !path) throw new UsageError(`--image takes IMAGE=FILE, not "${pair}".`);
    return [name, path];
  });
}
