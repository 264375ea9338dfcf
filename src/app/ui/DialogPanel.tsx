import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactElement, useState } from 'react';
import { Button } from './Button.tsx';
import type { DialogProps } from './Dialog.tsx';

export default function DialogPanel({ onClose, title, description, wide, children }: DialogProps): ReactElement {
  const [opener] = useState(document.activeElement);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-black/45" />
        <Dialog.Content
          {...(description ? {} : { 'aria-describedby': undefined })}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          className={`floating fixed inset-x-2 top-[5dvh] mx-auto flex max-h-[90dvh] flex-col ${wide ? 'max-w-4xl' : 'max-w-xl'}`}
        >
          <div className="border-b py-3 pr-12 pl-4">
            <Dialog.Title className="text-base font-semibold">{title}</Dialog.Title>
            {description && <Dialog.Description className="mt-0.5 text-muted">{description}</Dialog.Description>}
          </div>
          <div className="min-h-0 overflow-y-auto p-4">{children}</div>
          <Button variant="ghost" icon={X} aria-label="Close" className="absolute top-2 right-2" onClick={onClose} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
