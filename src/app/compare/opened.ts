import { create } from 'zustand';
import type { Files, Scenario, Settings } from '../../engine/scenario.ts';
import { sizeOf, textOf } from '../state/files.ts';
import { useWorkbench } from '../state/workbench.ts';
import { isExample } from '../workbench/example.ts';

/** A change of size by more than this many characters is a paste or a drop, and no typing. */
const TYPED = 120;

/** The scenario that "as opened" means. It lasts as long as the page, and is in no link. */
export const useOpened = create<Scenario>(() => useWorkbench.getState().scenario);

export const markAsOpened = (): void => useOpened.setState(useWorkbench.getState().scenario, true);

/** True where the reader's own files take the place of the example, of nothing, or of unrelated files. */
function isFreshStart(before: Files, now: Files, opened: Files): boolean {
  const isPlaceholder = isExample(before) || Object.values(opened).every((text) => text.trim() === '');
  if (isPlaceholder && !isExample(now) && Math.abs(sizeOf(now) - sizeOf(before)) > TYPED) return true;
  const paths = Object.keys(now);
  return paths.every((path) => textOf(before, path) === undefined) && sizeOf(now) !== sizeOf(before);
}

useWorkbench.subscribe(({ loads, scenario: { files } }, before) => {
  const earlier = before.scenario.files;
  if (loads !== before.loads || (files !== earlier && isFreshStart(earlier, files, useOpened.getState().files)))
    markAsOpened();
});

/** The scenario as it was opened, less the texts that the worker has. */
export interface Earlier {
  /** Every path in order, with its text where that is another now. */
  readonly files: readonly (readonly [path: string, text?: string])[];
  readonly settings?: Settings;
}

export const earlierOf = (opened: Scenario, now: Scenario): Earlier => ({
  files: Object.entries(opened.files).map(([path, text]) => (textOf(now.files, path) === text ? [path] : [path, text])),
  settings: opened.settings,
});
