import { useEffect } from 'react';
import { create } from 'zustand';
import type { SystemInfo } from '../../engine/catalog.ts';
import { tasksOf, useEngine } from '../worker/client.ts';

const useCatalog = create<{ readonly systems: readonly SystemInfo[] }>(() => ({ systems: [] }));
/** The systems in use when the worker was last asked. It knows a builder's only once that is loaded. */
let askedWith: string | undefined;

/** The systems that the engine models, which only the worker knows. Empty until just after the first report. */
export function useSystems(): readonly SystemInfo[] {
  const revision = useEngine((state) => state.revision);
  const inUse = useEngine((state) => state.screen?.overview.systems.join());
  useEffect(() => {
    if (askedWith === inUse || revision === 0) return;
    askedWith = inUse;
    tasksOf<typeof import('./tasks.ts')>('environment')
      .systems()
      .then(
        (systems) => useCatalog.setState({ systems }),
        () => {
          askedWith = undefined;
        },
      );
  }, [revision, inUse]);
  return useCatalog((state) => state.systems);
}
