import { lazy, type ReactElement, useMemo, useState } from 'react';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useIntake } from './intake.ts';

const SpareFiles = lazy(() => import('./SpareFiles.tsx'));

/** Counts the files that were opened and are no part of the scenario, and lists them. */
export function SpareButton(): ReactElement | null {
  const [open, setOpen] = useState(false);
  const spare = useWorkbench((state) => state.spare);
  const skipped = useIntake((state) => state.skipped.length);
  const count = useMemo(() => Object.keys(spare).length, [spare]) + skipped;
  if (count === 0) return null;
  return (
    <>
      <Button small variant="ghost" onClick={() => setOpen(true)}>
        {count.toLocaleString('en-US')} set aside
      </Button>
      <Dialog
        open={open}
        onClose={() => setOpen(false)}
        title="Files set aside"
        description="No build reads these. A text file joins the others as soon as one names it. Until then it is not shared, and lasts as long as the tab."
      >
        <SpareFiles onAdded={() => setOpen(false)} />
      </Dialog>
    </>
  );
}
