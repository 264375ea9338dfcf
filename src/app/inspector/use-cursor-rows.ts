import { useEffect, useRef } from 'react';
import { useTableQuery } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { inspectorTasks } from './inspector-tasks.ts';
import type { CursorRows } from './tasks.ts';

/** The rows that the editor's cursor is on. Moving it onto a variable of one other container chooses that container. */
export function useCursorRows(): CursorRows | undefined {
  const cursor = useWorkbench((state) => state.cursor);
  const { value } = useAnswer(
    () => cursor && inspectorTasks.rowsAt({ ...cursor, query: useTableQuery.getState() }),
    [cursor],
  );
  const followed = useRef(cursor);
  useEffect(() => {
    // Once for each move, or a container that the reader then picks would be taken away again.
    if (!value || followed.current === cursor) return;
    followed.current = cursor;
    if (value.elsewhere && !cursor?.jumped)
      useWorkbench.getState().setView({ container: value.elsewhere, row: undefined });
  }, [value]);
  return value;
}
