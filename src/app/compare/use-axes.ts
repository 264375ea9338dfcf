import { useEffect, useMemo, useState } from 'react';
import { useSystems } from '../environment/use-systems.ts';
import { useWorkbench } from '../state/workbench.ts';
import { useOverview } from '../worker/client.ts';
import { type Axis, axesOf } from './axes.ts';

/** What the open scenario can be compared by. Empty until that is known. Helm's part is loaded only for a chart. */
export function useAxes(): Axis[] {
  const { files, settings } = useWorkbench((state) => state.scenario);
  const spare = useWorkbench((state) => state.spare);
  const overview = useOverview();
  const systems = useSystems();
  const [helm, setHelm] = useState<typeof import('./helm-axes.ts')>();
  const chart = overview?.build.builder === 'helm' ? overview.build : undefined;
  const isChart = chart !== undefined;
  useEffect(() => {
    if (isChart) void import('./helm-axes.ts').then(setHelm);
  }, [isChart]);
  const ofChart = useMemo(
    () => (chart ? helm?.helmAxesOf(chart, { ...spare, ...files }) : []),
    [chart, helm, spare, files],
  );
  return overview && ofChart && systems.length > 0 ? axesOf(overview, systems, settings ?? {}, ofChart) : [];
}
