import { FileArchive, FolderInput, FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { listed } from '../../engine/model/prose.ts';
import { pickFiles } from '../files/intake.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { endOf } from '../ui/folder-names.ts';
import type { Overview } from '../worker/protocol.ts';
import { openDependencies, withDependencies } from './helm/dependencies.ts';

/** Asks for the chart that values or a helm command were given for, or for a dependency of one. */
export default function ChartRequest({ overview }: { overview: Overview }): ReactElement | null {
  const { missingCharts, chartlessValues } = overview;
  const files = useWorkbench((state) => state.scenario.files);
  const names = [...new Set(missingCharts.map(({ name }) => name))];
  const atHand = openDependencies(files, missingCharts);
  const folders = [...new Set(atHand.map(({ from }) => endOf(from, 2)))];
  if (new URLSearchParams(location.search).has('embed')) return null;

  function handleUse(): void {
    const { scenario, spare, change } = useWorkbench.getState();
    change(
      `Copied ${listed(folders, 3)} to ${listed([...new Set(atHand.map(({ to }) => to))], 3)}`,
      { ...scenario, files: withDependencies(scenario.files, atHand) },
      withDependencies(spare, atHand),
    );
  }

  return (
    <section
      aria-label="Missing chart"
      className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b bg-accent-soft px-3 py-2"
    >
      <p className="min-w-48 flex-1 wrap-anywhere">
        <span className="block font-semibold">
          {names.length > 0
            ? `Add the ${names.length > 1 ? 'charts' : 'chart'} ${listed(names, 5)}.`
            : `Add the chart that ${listed(chartlessValues, 3)} ${chartlessValues.length > 1 ? 'hold' : 'holds'} values for.`}
        </span>
        <span className="text-xs text-muted">Drop its folder here, or the .tgz that helm pull saves.</span>
      </p>
      <div className="flex max-w-full flex-wrap gap-2">
        {atHand.length > 0 && (
          <Button variant="primary" icon={FolderInput} className="max-w-full" onClick={handleUse}>
            <span className="truncate">Use {listed(folders, 2)}</span>
          </Button>
        )}
        <Button icon={FolderOpen} onClick={() => pickFiles('folder')}>
          Chart folder…
        </Button>
        <Button icon={FileArchive} onClick={() => pickFiles('files')}>
          Chart .tgz…
        </Button>
      </div>
    </section>
  );
}
