import { useEffect } from 'react';
import { create } from 'zustand';
import type { SystemInfo } from '../../engine/catalog.ts';
import { tasksOf, useEngine } from '../worker/client.ts';

const useCatalog = create<{ readonly systems: readonly SystemInfo[] }>(() => ({ systems: [] }));
let asked = false;

/** The systems that the engine models, which only the worker knows. Empty until just after the first report. */
export function useSystems(): readonly SystemInfo[] {
  const revision = useEngine((state) => state.revision);
  useEffect(() => {
    if (asked || revision === 0) return;
    asked = true;
    tasksOf<typeof import('./tasks.ts')>('environment')
      .systems()
      .then(
        (systems) => useCatalog.setState({ systems }),
        () => {
          asked = false;
        },
      );
  }, [revision]);
  return useCatalog((state) => state.systems);
}
