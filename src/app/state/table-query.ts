import { create } from 'zustand';
import type { TableQuery } from '../worker/protocol.ts';
import { useWorkbench } from './workbench.ts';

export const WHOLE_TABLE: TableQuery = { filter: '', conflictsOnly: false, linksOpen: false, page: 0 };

/** How the table is narrowed and scrolled. Unlike the scenario's `view`, links do not keep it. */
export const useTableQuery = create<TableQuery>(() => WHOLE_TABLE);

useWorkbench.subscribe((now, before) => {
  if (now.loads !== before.loads) useTableQuery.setState(WHOLE_TABLE);
});
