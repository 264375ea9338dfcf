import { create } from 'zustand';
import type { TableQuery } from '../worker/protocol.ts';
import { useWorkbench } from './workbench.ts';

export const WHOLE_TABLE: TableQuery = { filter: '', conflictsOnly: false, linksOpen: false, page: 0 };

/** How the table is narrowed and scrolled. Unlike the scenario's `view`, links do not keep it. */
export const useTableQuery = create<TableQuery>(() => WHOLE_TABLE);

/** Counts the calls of `showRow`. Each brings the table, and the open row in it, into view. */
export const useRowRequests = create(() => 0);

useWorkbench.subscribe((now, before) => {
  if (now.loads !== before.loads) useTableQuery.setState(WHOLE_TABLE);
});

/** Chooses a container and opens one of its rows, with nothing filtered away. */
export function showRow(container: string | undefined, row: string | undefined): void {
  useTableQuery.setState({ filter: '', conflictsOnly: false, layer: undefined });
  useWorkbench.getState().setView({ container, row, compare: undefined });
  useRowRequests.setState((count) => count + 1);
}
