import { type KeyboardEvent, type PointerEvent, type ReactElement, type ReactNode, useState } from 'react';

/** The first pane's share of the width, in percent. */
const USUAL = 37;
const LEAST = 20;
const MOST = 70;
const STEPS = new Map([
  ['ArrowLeft', -2],
  ['ArrowRight', 2],
  ['Home', -100],
  ['End', 100],
]);

/** Two panes with a divider that is dragged or moved by the arrow keys. A library for this took a sixth of the page's script. */
export function Split({ first, second }: { first: ReactNode; second: ReactNode }): ReactElement {
  const [share, setShare] = useState(USUAL);
  const moveTo = (wanted: number): void => setShare(Math.max(LEAST, Math.min(MOST, wanted)));

  function handlePointerDown(event: PointerEvent): void {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function handlePointerMove({ currentTarget: divider, pointerId, clientX }: PointerEvent): void {
    const whole = divider.hasPointerCapture(pointerId) && divider.parentElement?.getBoundingClientRect();
    if (whole) moveTo((100 * (clientX - whole.left)) / whole.width);
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const step = STEPS.get(event.key);
    if (!step) return;
    event.preventDefault();
    moveTo(share + step);
  }

  return (
    <div className="flex h-full">
      <div className="flex min-w-0 flex-col" style={{ width: `${share}%` }}>
        {first}
      </div>
      <hr
        tabIndex={0}
        aria-label="Resize the editor"
        aria-orientation="vertical"
        aria-valuenow={Math.round(share)}
        aria-valuemin={LEAST}
        aria-valuemax={MOST}
        className="z-30 -mx-1 box-content h-full w-px cursor-col-resize touch-none border-0 bg-line-strong bg-clip-content px-1 hover:bg-accent"
        onPointerDown={handlePointerDown}
        onPointerMove={handlePointerMove}
        onKeyDown={handleKeyDown}
        onDoubleClick={() => moveTo(USUAL)}
      />
      <div className="flex min-w-0 flex-1 flex-col">{second}</div>
    </div>
  );
}
