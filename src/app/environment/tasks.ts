import { listSystems, type SystemInfo } from '../../engine/catalog.ts';
import { HELM_ARGS } from '../../engine/model/helm-summary.ts';
import { isHidden } from '../../engine/model/secrecy.ts';
import type { TaskContext } from '../worker/protocol.ts';

export const systems = (): SystemInfo[] => listSystems();

/** The positions in `helmArgs`, from 0, of the arguments that hold a secret value. */
export async function secretArguments({ scenario }: TaskContext): Promise<number[]> {
  if (!scenario.settings?.helmArgs?.some((arg) => arg.startsWith('--set'))) return [];
  const ranges = (await import('../../scenario/redact.ts')).findSecrets({ ...scenario, view: undefined });
  return ranges.filter((range) => range.file === HELM_ARGS && isHidden(range)).map(({ line }) => line - 1);
}
