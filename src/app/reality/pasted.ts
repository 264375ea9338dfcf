import { create } from 'zustand';
import { openFileOf } from '../state/files.ts';
import { isReplaced } from '../state/replaced.ts';
import { useWorkbench } from '../state/workbench.ts';
import { useEngine } from '../worker/client.ts';

/** What a real pod printed. It is no part of the scenario, so it reaches no link, export or storage. */
export const usePasted = create<{ readonly output: string }>(() => ({ output: '' }));

export function setOutput(output: string): void {
  usePasted.setState({ output });
  if (output === '') useWorkbench.getState().setFilledUnknowns(new Map());
}

// The output ends with the file that its container is written in.
useWorkbench.subscribe((now, before) => {
  if (usePasted.getState().output === '') return;
  const file = useEngine.getState().screen?.table?.container.file ?? openFileOf(before.scenario) ?? '';
  if (now.loads !== before.loads || isReplaced(file, before.scenario.files, now.scenario.files)) setOutput('');
});
