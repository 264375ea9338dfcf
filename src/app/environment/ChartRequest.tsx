import { FileArchive, FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { listed } from '../../engine/model/prose.ts';
import { pickFiles } from '../files/intake.ts';
import { Button } from '../ui/Button.tsx';
import type { Overview } from '../worker/protocol.ts';

/** Asks for the chart that values or a helm command were given for, or for a dependency of one. */
export function ChartRequest({ overview }: { overview: Overview }): ReactElement | null {
  const { build, missingCharts, chartlessValues } = overview;
  const names = build.builder === 'helm' ? missingCharts.map(({ name }) => name) : [];
  const isEmbedded = new URLSearchParams(location.search).has('embed');
  if (isEmbedded || (names.length === 0 && chartlessValues.length === 0)) return null;
  return (
    <section
      aria-label="Missing chart"
      className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b bg-accent-soft px-3 py-2"
    >
      <p className="min-w-48 flex-1 wrap-anywhere">
        <span className="block font-semibold">
          {names.length > 0
            ? `Add the ${names.length > 1 ? 'charts' : 'chart'} ${listed(names)}.`
            : `Add the chart that ${listed(chartlessValues, 3)} ${chartlessValues.length > 1 ? 'hold' : 'holds'} values for.`}
        </span>
        <span className="text-xs text-muted">Drop its folder here, or the .tgz that helm pull saves.</span>
      </p>
      <div className="flex gap-2">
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
