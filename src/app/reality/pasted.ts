import { create } from 'zustand';
import { useWorkbench } from '../state/workbench.ts';

/** What a real pod printed. It is no part of the scenario, so it reaches no link, export or storage. */
export const usePasted = create<{ readonly output: string }>(() => ({ output: '' }));

export function setOutput(output: string): void {
  usePasted.setState({ output });
  if (output === '') useWorkbench.getState().setFilledUnknowns(new Map());
}

useWorkbench.subscribe((now, before) => {
  if (now.loads !== before.loads) usePasted.setState({ output: '' });
});
