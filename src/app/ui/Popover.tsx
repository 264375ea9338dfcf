import { lazy, type ReactElement, type ReactNode, type RefObject, useRef, useState } from 'react';
import { Button, type ButtonProps } from './Button.tsx';
import { Deferred } from './Deferred.tsx';

const PopoverPanel = lazy(() => import('./PopoverPanel.tsx'));

export interface PanelProps {
  readonly trigger: RefObject<HTMLButtonElement | null>;
  readonly onClose: () => void;
}

interface Dismissal {
  readonly sideOffset: number;
  readonly collisionPadding: number;
  onInteractOutside(event: Event): void;
  onCloseAutoFocus(event: Event): void;
}

/** Ties a floating panel to a button that Radix did not draw: its click is no outside click, and focus returns to it. */
export const dismissal = (trigger: PanelProps['trigger']): Dismissal => ({
  sideOffset: 6,
  collisionPadding: 8,
  onInteractOutside(event) {
    if (event.target instanceof Node && trigger.current?.contains(event.target)) event.preventDefault();
  },
  onCloseAutoFocus(event) {
    event.preventDefault();
    if (document.activeElement === document.body) trigger.current?.focus();
  },
});

export interface PopoverProps extends ButtonProps {
  /** The panel's accessible name. */
  readonly label: string;
  /** Draws the panel. The children are the button's. */
  readonly panel: (close: () => void) => ReactNode;
}

/** A button that opens a panel beneath it. The panel's code loads when it first opens. */
export function Popover({ label, panel, ...button }: PopoverProps): ReactElement {
  const [open, setOpen] = useState(false);
  const trigger = useRef<HTMLButtonElement>(null);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button {...button} ref={trigger} aria-haspopup="dialog" aria-expanded={open} onClick={() => setOpen(!open)} />
      <Deferred>
        {open && (
          <PopoverPanel label={label} trigger={trigger} onClose={close}>
            {panel(close)}
          </PopoverPanel>
        )}
      </Deferred>
    </>
  );
}
