import type { LucideIcon } from 'lucide-react';
import { lazy, type ReactElement, useRef, useState } from 'react';
import { Button, type ButtonProps } from './Button.tsx';
import { Deferred } from './Deferred.tsx';

const MenuPanel = lazy(() => import('./MenuPanel.tsx'));

export interface MenuItem {
  readonly label: string;
  readonly detail?: string;
  readonly icon?: LucideIcon;
  /** Makes the item a checkbox. */
  readonly checked?: boolean;
  readonly disabled?: boolean;
  /** Draws a line above the item. */
  readonly separated?: boolean;
  readonly onSelect: () => void;
}

export interface MenuProps extends ButtonProps {
  readonly items: readonly MenuItem[];
}

/** A button that opens a menu. The menu's code loads when it first opens. */
export function Menu({ items, ...button }: MenuProps): ReactElement {
  const [open, setOpen] = useState(false);
  const trigger = useRef<HTMLButtonElement>(null);
  return (
    <span className="relative inline-flex">
      <Button {...button} ref={trigger} aria-haspopup="menu" aria-expanded={open} onClick={() => setOpen(!open)} />
      <Deferred>{open && <MenuPanel items={items} trigger={trigger} onClose={() => setOpen(false)} />}</Deferred>
    </span>
  );
}
