import type { BuildInput } from '../../engine/builders/builder.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import type { Files } from '../../engine/scenario.ts';
import { isUnread } from '../../scenario/unread.ts';
import { loadBuilders } from '../worker/builders.ts';
import type { TaskContext } from '../worker/protocol.ts';

/** What the builds among files that are being opened read. */
export async function inputsAmong(_: TaskContext, files: Files): Promise<readonly BuildInput[]> {
  await loadBuilders({ files });
  return defaultEngine.listInputs({ files });
}

/** What the build on screen reads and the scenario lacks, and the folders that it reads whole. */
export const lackingInputs = ({ scenario, report }: TaskContext): readonly BuildInput[] =>
  defaultEngine.listInputs(scenario, report.build).filter(({ path }) => !Object.hasOwn(scenario.files, path));

/** Whether a file is a poor start: one among a whole cluster's, or one that the build does not read. */
export const isAside = ({ report: { build, kustomize } }: TaskContext, file: string): boolean =>
  build.builder === 'gitops' || isUnread(kustomize, file);
