import { Check } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { Fragment, type ReactElement } from 'react';
import type { MenuItem } from './Menu.tsx';
import { dismissal, type PanelProps } from './Popover.tsx';

export default function MenuPanel({ items, ...panel }: PanelProps & { items: readonly MenuItem[] }): ReactElement {
  const { trigger, onClose } = panel;
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      {/* The real button is drawn before this code loads, so a stand-in of its size places the menu. */}
      <DropdownMenu.Trigger asChild>
        <span aria-hidden className="pointer-events-none absolute inset-0" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          {...dismissal(trigger)}
          align="end"
          aria-labelledby={undefined}
          aria-label={trigger.current?.ariaLabel ?? trigger.current?.textContent}
          className="floating max-h-(--radix-popper-available-height) max-w-[min(24rem,95vw)] min-w-48 overflow-y-auto p-1"
        >
          {items.map(({ label, detail, icon, checked, disabled, separated, onSelect }) => {
            const Item = checked === undefined ? DropdownMenu.Item : DropdownMenu.CheckboxItem;
            const Icon = checked ? Check : icon;
            return (
              <Fragment key={label}>
                {separated && <DropdownMenu.Separator className="my-1 border-t" />}
                <Item
                  {...(checked === undefined ? {} : { checked })}
                  disabled={disabled}
                  onSelect={() => {
                    // A dialog that the item opens returns focus to whatever has it now.
                    trigger.current?.focus();
                    onSelect();
                  }}
                  className="flex cursor-pointer gap-2 rounded-md px-2 py-1.5 outline-none data-disabled:opacity-50 data-highlighted:bg-accent-soft"
                >
                  <span className="mt-0.5 w-4 shrink-0 text-muted">{Icon && <Icon aria-hidden size={15} />}</span>
                  <span>
                    {label}
                    {detail && <span className="block text-xs text-muted">{detail}</span>}
                  </span>
                </Item>
              </Fragment>
            );
          })}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
