import { listSystems, type SystemInfo } from '../../engine/catalog.ts';
import { HELM_ARGS } from '../../engine/model/helm-summary.ts';
import { looksSecret } from '../../engine/model/secrecy.ts';
import type { TaskContext } from '../worker/protocol.ts';

export const systems = (): SystemInfo[] => listSystems();

/** The positions in `helmArgs`, from 0, of the arguments that hold a secret value. */
export function secretArguments({ scenario, report }: TaskContext): number[] {
  const places = report.helm?.releases.flatMap(({ secretValues }) => secretValues) ?? [];
  const byName = (scenario.settings?.helmArgs ?? []).flatMap((arg, index) =>
    looksSecret(arg.split('=')[0] ?? '') ? index : [],
  );
  return [...places.flatMap(({ file, line }) => (file === HELM_ARGS ? line - 1 : [])), ...byName];
}
