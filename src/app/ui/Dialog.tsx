import { lazy, type ReactElement, type ReactNode } from 'react';
import { Deferred } from './Deferred.tsx';

const DialogPanel = lazy(() => import('./DialogPanel.tsx'));

export interface DialogProps {
  readonly open: boolean;
  readonly onClose: () => void;
  readonly title: string;
  readonly description?: ReactNode;
  readonly wide?: boolean;
  readonly children: ReactNode;
}

/** A modal dialog. Its code loads when it first opens, and its children are mounted only while it is open. */
export function Dialog(props: DialogProps): ReactElement {
  return <Deferred>{props.open && <DialogPanel {...props} />}</Deferred>;
}
