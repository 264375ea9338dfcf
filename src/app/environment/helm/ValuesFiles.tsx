import { ArrowDown, ArrowUp, FilePlus2, FileUp } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import { folderOf, isWithin, joinPath, relativePath } from '../../../engine/model/paths.ts';
import { isChartFile } from '../../../intake/choose.ts';
import { pickFiles } from '../../files/intake.ts';
import { freePath, textOf } from '../../state/files.ts';
import { useWorkbench } from '../../state/workbench.ts';
import { Button } from '../../ui/Button.tsx';
import { mayBeValues } from './chart-files.ts';
import { valuesFilesIn, withValuesFiles } from './edit-args.ts';

/** More files than this that could be switched on go into a picker. */
const MOST_LISTED = 4;

interface Props {
  readonly args: readonly string[];
  /** The chart's folder. */
  readonly chart: string;
  readonly onChange: (args: readonly string[]) => void;
}

/** The files that could be values for a chart: none of another chart, and none that is a part of this one. */
function useCandidates(chart: string): string[] {
  const files = useWorkbench((state) => state.scenario.files);
  const spare = useWorkbench((state) => state.spare);
  return useMemo(() => {
    const charts = Object.keys(files).filter(isChartFile).map(folderOf);
    const isFree = (path: string): boolean =>
      charts.includes(chart) && isWithin(path, chart)
        ? !/^(?:values\.yaml$|values\.schema\.json$|(?:templates|charts|crds|files)\/|\.)/.test(
            relativePath(chart, path),
          )
        : !/(?:^|\/)\./.test(path) && !charts.some((other) => isWithin(path, other));
    const fits = ([path, text]: [string, string]): boolean =>
      /\.ya?ml$/.test(path) && isFree(path) && mayBeValues(path, text);
    return Object.entries({ ...files, ...spare })
      .filter(fits)
      .map(([path]) => path);
  }, [files, spare, chart]);
}

function FileName({ path, isOn }: { path: string; isOn: boolean }): ReactElement {
  const file = joinPath('', path);
  const isOpen = useWorkbench((state) => textOf(state.scenario.files, file) !== undefined);
  const look = 'min-w-0 text-left font-mono text-xs wrap-anywhere';
  return (
    <span className="flex min-w-0 flex-1 items-center gap-2">
      {isOpen ? (
        <button
          type="button"
          className={`${look} ${isOn ? 'link' : 'text-muted hover:underline'}`}
          onClick={() => useWorkbench.getState().showOrigin({ file, line: 1 })}
        >
          {path}
        </button>
      ) : (
        <span className={`${look} text-muted`}>{path}</span>
      )}
      {isOn && !isOpen && <span className="chip bg-unknown-soft py-0 text-unknown">not provided</span>}
    </span>
  );
}

/** Switches values files on and off, and orders them. One that is switched off keeps its place. */
export function ValuesFiles({ args, chart, onChange }: Props): ReactElement {
  const used = [...new Set(valuesFilesIn(args).reverse())].reverse();
  const [order, setOrder] = useState<readonly string[]>([]);
  const candidates = useCandidates(joinPath('', chart));
  // Where the arguments were changed elsewhere, they decide the order.
  const isInStep = order.filter((path) => used.includes(path)).join() === used.join();
  const placed = isInStep ? order : used;
  const others = candidates.filter((path) => !placed.some((each) => joinPath('', each) === path));
  const rows = others.length > MOST_LISTED ? placed : [...placed, ...others];

  function apply(next: readonly string[], on: readonly string[]): void {
    setOrder(next);
    onChange(
      withValuesFiles(
        args,
        next.filter((path) => on.includes(path)),
      ),
    );
  }
  const move = (from: number, to: number): void =>
    apply(rows.toSpliced(from, 1).toSpliced(to, 0, rows[from] ?? ''), used);
  function handleNew(): void {
    const { scenario, spare, addFiles, showOrigin } = useWorkbench.getState();
    const file = freePath({ ...spare, ...scenario.files }, 'my-values');
    addFiles({ [file]: '' });
    apply([...rows, file], [...used, file]);
    showOrigin({ file, line: 1 });
  }

  return (
    <div>
      <h2 className="mb-1 text-xs font-semibold text-muted">
        Values files <span className="font-normal">· a later one wins</span>
      </h2>
      <ol aria-label="Values files">
        {rows.map((path, index) => {
          const isOn = used.includes(path);
          return (
            <li key={path} className="flex min-h-7 items-center gap-2">
              <input
                type="checkbox"
                aria-label={`Use ${path}`}
                className="size-4 shrink-0"
                checked={isOn}
                onChange={() => apply(rows, isOn ? used.filter((each) => each !== path) : [...used, path])}
              />
              <FileName path={path} isOn={isOn} />
              {rows.length > 1 && (
                <span className="flex">
                  <Button
                    small
                    variant="ghost"
                    icon={ArrowUp}
                    aria-label={`Move ${path} up`}
                    disabled={index === 0}
                    onClick={() => move(index, index - 1)}
                  />
                  <Button
                    small
                    variant="ghost"
                    icon={ArrowDown}
                    aria-label={`Move ${path} down`}
                    disabled={index === rows.length - 1}
                    onClick={() => move(index, index + 1)}
                  />
                </span>
              )}
            </li>
          );
        })}
      </ol>
      {rows.length === 0 && <p className="flex min-h-7 items-center text-muted">Only the chart’s defaults.</p>}
      <div className="mt-1 flex flex-wrap gap-2">
        <Button small icon={FilePlus2} onClick={handleNew}>
          New
        </Button>
        <Button small icon={FileUp} onClick={() => pickFiles('files')}>
          Open…
        </Button>
        {others.length > MOST_LISTED && (
          <select
            aria-label="Add a values file"
            className="field min-h-6 w-32 flex-1 py-0 text-xs"
            value=""
            onChange={({ target: { value } }) => apply([...rows, value], [...used, value])}
          >
            <option value="">Add one of {others.length} other files</option>
            {others.map((path) => (
              <option key={path}>{path}</option>
            ))}
          </select>
        )}
      </div>
    </div>
  );
}
