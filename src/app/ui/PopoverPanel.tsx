import { Popover } from 'radix-ui';
import type { ReactElement, ReactNode, RefObject } from 'react';
import { dismissal, type PanelProps } from './Popover.tsx';

interface Props extends PanelProps {
  readonly label: string;
  readonly children: ReactNode;
}

/** On a touch screen, focus in the first text box would bring a keyboard up over the panel. */
function handleOpenFocus(event: Event): void {
  if (!matchMedia('(pointer: coarse)').matches || !(event.target instanceof HTMLElement)) return;
  event.preventDefault();
  event.target.focus();
}

export default function PopoverPanel({ label, trigger, onClose, children }: Props): ReactElement {
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={trigger as RefObject<HTMLButtonElement>} />
      <Popover.Portal>
        <Popover.Content
          {...dismissal(trigger)}
          align="start"
          onOpenAutoFocus={handleOpenFocus}
          aria-label={label}
          className="floating flex max-h-(--radix-popper-available-height) max-w-[calc(100vw-1rem)] flex-col overflow-y-auto"
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
