import { create } from 'zustand';
import type { Files } from '../../engine/scenario.ts';
import type { SkippedFile } from '../../intake/archive.ts';
import { NO_FILES } from '../state/files.ts';
import { notify } from '../state/notice.ts';
import { withRedactedMark } from '../state/redacted-mark.ts';
import { useTableQuery, WHOLE_TABLE } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { isExample } from '../workbench/example.ts';
import { tasksOf, useEngine } from '../worker/client.ts';
import { namedBy } from './named-by.ts';
import type { Opened } from './read-files.ts';
import type { Picked } from './walk.ts';

interface IntakeState {
  /** A folder that waits for the reader to say whether it replaces their files. */
  readonly waiting?: Opened;
  /** What was left out when files were last opened. */
  readonly skipped: readonly SkippedFile[];
  readonly openSaved?: (text: string) => boolean | Promise<boolean>;
}

export const useIntake = create<IntakeState>(() => ({ skipped: [] }));

useWorkbench.subscribe((now, before) => {
  if (now.loads !== before.loads) useIntake.setState({ skipped: [] });
});

/** Brings in the spare files that the build has come to name. Where the engine fails, the next report tries again. */
useEngine.subscribe(async ({ resolved }, before) => {
  const { spare } = useWorkbench.getState();
  const isSame = resolved?.files === before.resolved?.files && resolved?.settings === before.resolved?.settings;
  if (isSame || Object.keys(spare).length === 0) return;
  const lacking = await tasksOf<typeof import('./tasks.ts')>('files')
    .lackingInputs()
    .catch(() => []);
  if (useWorkbench.getState().spare === spare)
    useWorkbench.getState().takeSpare(Object.keys(spare).filter(namedBy(lacking, Object.keys(resolved?.files ?? {}))));
});

/** True where the files hold nothing of the reader's, so that what they bring takes their place unasked. */
export const isDisposable = (files: Files): boolean =>
  isExample(files) || Object.values(files).every((text) => !/\S/.test(text));

/** Whether the build on screen is a chart's. */
export const isHelmWork = (): boolean => useEngine.getState().screen?.overview.build.builder === 'helm';

interface Replacement {
  /** The file to show. */
  readonly file?: string;
  readonly helmArgs?: readonly string[];
  readonly spare?: Files;
}

/** Puts other files in place of all. Releases describe the reader's cluster and stay; settings that name paths go. */
export function replaceFiles(title: string, files: Files, { file, helmArgs, spare }: Replacement = {}): void {
  const { scenario, change } = useWorkbench.getState();
  const { kustomizeRoot, helmArgs: _, images, ...settings } = scenario.settings ?? {};
  useTableQuery.setState(WHOLE_TABLE);
  const after = { files, settings: { ...settings, ...(helmArgs && { helmArgs }) }, view: { file } };
  change(title, scenario.redacted ? withRedactedMark(after) : after, spare ?? NO_FILES);
}

export async function openSources(sources: readonly Picked[]): Promise<void> {
  notify({ tone: 'busy', text: 'Reading files…' });
  try {
    await (await import('./open-sources.ts')).open(sources);
  } catch (error) {
    notify({ tone: 'error', text: `Nothing was opened. ${error instanceof Error ? error.message : error}` });
  }
}

export function pickFiles(what: 'files' | 'folder'): void {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: what === 'folder',
  });
  input.addEventListener('change', () => openSources([...(input.files ?? [])]));
  input.click();
}
