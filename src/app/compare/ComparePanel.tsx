import { ArrowLeftRight, X } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { Side } from '../../engine/scenario.ts';
import { EngineStatus } from '../inspector/EngineStatus.tsx';
import { RevealButton } from '../inspector/RevealButton.tsx';
import { sameFiles } from '../state/files.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { type Axis, axisOf, isSameSide, isSinceOpened, SINCE_OPENED, type Sides } from './axes.ts';
import { COLUMNS } from './CompareLines.tsx';
import { Differences } from './Differences.tsx';
import { GridView } from './GridView.tsx';
import { markAsOpened, useOpened } from './opened.ts';
import { SidePicker } from './SidePicker.tsx';
import { useAxes } from './use-axes.ts';

const GRID = 'grid';
const UNCHOSEN: Sides = { left: {}, right: {} };

const isBlank = (side: Side): boolean => Object.keys(side).length === 0;

function setSides(compare: Sides | undefined, axis?: Axis): void {
  const { takeSpare, setView } = useWorkbench.getState();
  const chosen = axis?.choices.filter(
    ({ side }) => compare && (isSameSide(side, compare.left) || isSameSide(side, compare.right)),
  );
  takeSpare(chosen?.flatMap(({ needs = [] }) => needs) ?? []);
  setView({ compare, across: undefined });
}

function EditHeads(): ReactElement {
  const opened = useOpened((state) => state.files);
  const isEdited = useWorkbench((state) => !sameFiles(opened, state.scenario.files));
  return (
    <>
      <span className="font-semibold">As opened</span>
      <span className="flex min-h-7 items-center justify-between gap-2 font-semibold">
        Now
        <Button
          small
          variant="ghost"
          disabled={!isEdited}
          title="Compare later edits with the files as they are now"
          onClick={markAsOpened}
        >
          Start from here
        </Button>
      </span>
    </>
  );
}

/** Two resolutions side by side, or one variable in all. It draws `view.compare` and `view.across`, so a link restores it. */
export default function ComparePanel(): ReactElement {
  const sides = useWorkbench((state) => state.scenario.view?.compare) ?? UNCHOSEN;
  const across = useWorkbench((state) => state.scenario.view?.across);
  const [search, setSearch] = useState('');
  const axes = useAxes();
  const axis = axisOf(axes, sides);
  const isGrid = across !== undefined;
  const isUnchosen = isBlank(sides.left) && isBlank(sides.right);
  const isEdit = isSinceOpened(sides);
  const suggested = isUnchosen && !isGrid ? axes[0] : undefined;
  useEffect(() => suggested && setSides(suggested.start, suggested), [suggested]);

  function handleChoose(id: string): void {
    const { scenario, setView } = useWorkbench.getState();
    const chosen = axes.find((each) => each.id === id);
    if (id === GRID) setView({ compare: UNCHOSEN, across: scenario.view?.row ?? '' });
    else if (chosen) setSides(chosen.start, chosen);
  }

  const sidePicker = (hand: keyof Sides, name: string, label: string | undefined): ReactElement => (
    <SidePicker
      name={name}
      axis={axis}
      side={sides[hand]}
      label={label}
      onChange={(side) => setSides({ ...sides, [hand]: side }, axis)}
    />
  );

  return (
    <section aria-label="Compare" className="@container relative flex h-full min-w-0 flex-col bg-surface">
      <EngineStatus />
      <div className="flex flex-wrap items-center gap-2 border-b px-3 py-1.5">
        <h2 className="font-semibold">Compare</h2>
        <select
          aria-label="Compare by"
          className="field field-sizing-content truncate @max-3xl:flex-1 @max-3xl:basis-0"
          value={isGrid ? GRID : (axis?.id ?? '')}
          onChange={({ target }) => handleChoose(target.value)}
        >
          {!axis && !isGrid && <option value="">{isUnchosen ? '…' : 'two sets of settings'}</option>}
          {axes.map(({ id, title }) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
          <option value={GRID}>one variable across all builds</option>
        </select>
        <div
          className={`flex min-w-0 justify-end gap-2 ${isGrid ? '@3xl:flex-1' : 'flex-1 @max-3xl:order-last @max-3xl:basis-full'}`}
        >
          {!isGrid && <SearchBox label="Search differences" className="flex-1" value={search} onSearch={setSearch} />}
          <RevealButton />
        </div>
        {!isGrid && axis?.id !== SINCE_OPENED && (
          <Button
            variant="ghost"
            icon={ArrowLeftRight}
            aria-label="Swap sides"
            onClick={() => setSides({ left: sides.right, right: sides.left })}
          />
        )}
        <Button variant="ghost" icon={X} aria-label="Close the comparison" onClick={() => setSides(undefined)} />
      </div>
      {isGrid ? (
        <GridView asked={across} />
      ) : (
        <Differences sides={isUnchosen ? undefined : sides} search={search}>
          {(labels) => (
            <div className={`${COLUMNS} items-center border-b border-b-line-strong py-1.5`}>
              <span className="text-xs font-medium text-muted @max-2xl:hidden">Variable</span>
              {isEdit ? (
                <EditHeads />
              ) : (
                <>
                  {sidePicker('left', 'Left side', labels?.[0])}
                  {sidePicker('right', 'Right side', labels?.[1])}
                </>
              )}
            </div>
          )}
        </Differences>
      )}
    </section>
  );
}
