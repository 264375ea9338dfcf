import { type ReactElement, useId } from 'react';
import { counted, listed } from '../../engine/model/prose.ts';
import type { Build } from '../../engine/report.ts';
import { withBuild } from '../../engine/scenario.ts';
import { showRow } from '../state/table-query.ts';
import { useWorkbench } from '../state/workbench.ts';
import { endOf } from '../ui/folder-names.ts';
import { PlaceLink } from '../ui/PlaceLink.tsx';
import { useMedia } from '../ui/use-media.ts';
import { ValueText } from '../ui/ValueText.tsx';
import { useEngine } from '../worker/client.ts';
import { useAnswer } from '../worker/use-answer.ts';
import { CompareCaveats } from './CompareCaveats.tsx';
import { compareTasks } from './compare-tasks.ts';
import type { Grid, GridContainer, GridRow } from './grid.ts';

/** With more builds than this, each row lists its own instead of having a column for each. */
const MOST_COLUMNS = 4;
const UNSET = { open: 'not set, as far as is known', unset: 'not set' } as const;

const nameOf = ({ id }: Build): string => (id === '.' ? 'Containers' : endOf(id, 2));

function showIn(build: Build, container: string, name: string): void {
  const { scenario } = useWorkbench.getState();
  if (build.id !== useEngine.getState().screen?.overview.build.id)
    useWorkbench.setState({
      scenario: { ...scenario, settings: withBuild(scenario.settings ?? {}, build) },
      edited: true,
    });
  showRow(container, name);
}

function Containers({
  build,
  containers = [],
  name,
}: {
  build: Build;
  containers?: readonly GridContainer[];
  name: string;
}): ReactElement[] {
  return containers.map(({ id, title, label, overriders }) => (
    <button
      key={id}
      type="button"
      title={overriders ? `${title}. ${listed(overriders)} may override it.` : title}
      className={`rounded-md px-1.5 py-0.5 text-left text-xs font-medium wrap-anywhere hover:bg-selection ${overriders ? 'bg-unknown-soft text-unknown' : 'bg-hover'}`}
      onClick={() => showIn(build, id, name)}
    >
      {label}
      {overriders && (
        <span role="img" aria-label=", where it may be overridden">
          {' '}
          ?
        </span>
      )}
    </button>
  ));
}

function Row({ row, grid, hasColumns }: { row: GridRow; grid: Grid; hasColumns: boolean }): ReactElement {
  const { kind, cell, places, count, containers, hidden } = row;
  const { builds, name } = grid;
  return (
    <tr className="border-b align-top">
      <th scope="row" className="px-3 py-2 text-left font-normal">
        {cell ? (
          <ValueText {...cell} fill={false} most={300} className="block font-semibold" />
        ) : (
          <span className={`block italic ${kind === 'open' ? 'text-unknown' : 'text-muted'}`}>
            {UNSET[kind === 'open' ? kind : 'unset']}
          </span>
        )}
        <span className="block text-xs text-muted">
          {counted(count, 'container')}
          {hidden > 0 && `, ${hidden} of them not drawn`}
        </span>
        {places.map((place) => (
          <span key={`${place.file}:${place.line}`} className="block">
            <PlaceLink at={place} />
          </span>
        ))}
      </th>
      {hasColumns ? (
        builds.map((build) => (
          <td key={build.id} className="border-l px-2 py-2">
            <div className="flex flex-wrap gap-1">
              <Containers build={build} containers={containers.get(build.id)} name={name} />
            </div>
          </td>
        ))
      ) : (
        <td className="border-l px-2 py-1.5">
          {builds
            .filter(({ id }) => containers.has(id))
            .map((build) => (
              <div key={build.id} className="flex flex-wrap items-center gap-1 py-0.5">
                {builds.length > 1 && (
                  <span title={build.id} className="mr-1 text-xs wrap-anywhere text-muted">
                    {nameOf(build)}
                  </span>
                )}
                <Containers build={build} containers={containers.get(build.id)} name={name} />
              </div>
            ))}
        </td>
      )}
    </tr>
  );
}

function summaryOf({ name, values, containers, builds, caveats, rows }: Grid): string {
  const scope = builds.length > 1 ? ` of ${counted(builds.length, 'build')}` : '';
  if (values > 0) return `${name} has ${counted(values, 'value')} in ${counted(containers, 'container')}${scope}.`;
  if (name === '') return 'The files give no container a variable.';
  return `No container${scope} ${caveats.length > 0 || rows.some(({ kind }) => kind === 'open') ? 'is known to get' : 'gets'} ${name}.`;
}

/** One variable in every container of every build, with a row for each value. */
export function GridView({ asked }: { asked: string }): ReactElement {
  const list = useId();
  const isWide = useMedia('(min-width: 640px)');
  const { value: grid, error } = useAnswer(() => compareTasks.grid(asked.trim()), [asked]);
  const hasColumns = isWide && (grid?.builds.length ?? 0) <= MOST_COLUMNS;
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b px-3 py-1.5">
        <input
          aria-label="Variable"
          list={list}
          value={asked}
          placeholder={grid?.name || 'Variable'}
          spellCheck={false}
          autoCapitalize="off"
          className="field w-64 max-w-full font-mono"
          onChange={({ target }) => useWorkbench.getState().setView({ across: target.value })}
        />
        <datalist id={list}>
          {grid?.names.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <p role="status" className="wrap-anywhere text-muted">
          {error ?? (grid ? summaryOf(grid) : 'Building…')}
        </p>
      </div>
      <CompareCaveats caveats={grid?.caveats ?? []} />
      {grid && grid.name !== '' && (
        <div className="min-h-0 flex-auto overflow-auto">
          <table aria-label={`${grid.name} in every build`} className="w-full table-fixed">
            <thead className="sticky top-0 bg-sunken text-left text-xs text-muted">
              <tr className="border-b border-b-line-strong">
                <th scope="col" className="w-[38%] px-3 py-1.5 font-medium">
                  Value
                </th>
                {(hasColumns ? grid.builds.map(nameOf) : ['Containers']).map((title, at) => (
                  <th key={at} scope="col" className="border-l px-2 py-1.5 font-medium wrap-anywhere">
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {grid.rows.map((row, at) => (
                <Row key={at} row={row} grid={grid} hasColumns={hasColumns} />
              ))}
            </tbody>
          </table>
        </div>
      )}
    </>
  );
}
