import { create } from 'zustand';
import { isKustomizationName } from '../../engine/builders/kustomize/detect.ts';
import { counted } from '../../engine/model/prose.ts';
import type { Files } from '../../engine/scenario.ts';
import { NO_FILES } from '../state/files.ts';
import { notify } from '../state/notice.ts';
import { withRedactedMark } from '../state/redacted-mark.ts';
import { useTableQuery, WHOLE_TABLE } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { isExample } from '../workbench/example.ts';
import type { Opened, Picked } from './read-files.ts';

interface IntakeState {
  /** A folder that waits for the reader to say whether it replaces their files. */
  readonly waiting?: Opened;
  readonly openSaved?: (text: string) => boolean | Promise<boolean>;
}

export const useIntake = create<IntakeState>(() => ({}));

/** True where the files hold nothing of the reader's, so that what they bring takes their place unasked. */
export const isDisposable = (files: Files): boolean =>
  isExample(files) || Object.values(files).every((text) => !/\S/.test(text));

/** Puts other files in place of all. Releases describe the reader's cluster and stay; settings that name paths go. */
export function replaceFiles(title: string, files: Files, file?: string): void {
  const { scenario, change } = useWorkbench.getState();
  const { kustomizeRoot, images, ...settings } = scenario.settings ?? {};
  useTableQuery.setState(WHOLE_TABLE);
  const after = { files, settings, view: { file } };
  change(title, scenario.redacted ? withRedactedMark(after) : after, NO_FILES);
}

export function takeOpened({ files, folder, skipped }: Opened, how: 'replace' | 'add'): void {
  useIntake.setState({ waiting: undefined });
  const title = `Opened ${counted(Object.keys(files).length, 'file')}${skipped && `; ${skipped}`}`;
  const prefix = how === 'add' && folder ? `${folder}/` : '';
  const placed = Object.fromEntries(Object.entries(files).map(([path, text]) => [prefix + path, text]));
  const paths = Object.keys(placed);
  const file = paths.find(isKustomizationName) ?? paths[0];
  const { scenario, change } = useWorkbench.getState();
  if (how === 'replace') replaceFiles(title, placed, file);
  else change(title, { ...scenario, files: { ...scenario.files, ...placed }, view: { ...scenario.view, file } });
}

export async function openSources(sources: readonly Picked[]): Promise<void> {
  notify({ tone: 'busy', text: 'Reading files…' });
  try {
    const { readSources } = await import('./read-files.ts');
    const opened = await readSources(sources, (count) =>
      notify({ tone: 'busy', text: `Reading files… ${count.toLocaleString('en-US')}` }),
    );
    notify(undefined);
    const [only, another] = Object.entries(opened.files);
    if (only?.[0].endsWith('.json') && !another && (await useIntake.getState().openSaved?.(only[1]))) return;
    if (isDisposable(useWorkbench.getState().scenario.files)) takeOpened(opened, 'replace');
    else if (opened.folder === undefined) takeOpened(opened, 'add');
    else useIntake.setState({ waiting: opened });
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
