import { FileDown } from 'lucide-react';
import { lazy, type ReactElement, useState } from 'react';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useEngine } from '../worker/client.ts';

const ExportPanel = lazy(() => import('./ExportPanel.tsx'));

export function ExportButton(): ReactElement {
  const [open, setOpen] = useState(false);
  const hasTable = useEngine((state) => state.screen?.table !== undefined);
  return (
    <>
      <Button
        variant="ghost"
        icon={FileDown}
        title="Export"
        className="max-lg:px-0"
        disabled={!hasTable}
        onClick={() => setOpen(true)}
      >
        <span className="max-lg:sr-only">Export</span>
      </Button>
      <Dialog
        wide
        open={open}
        onClose={() => setOpen(false)}
        title="Export"
        description="This container’s variables, for an issue, a local run or a script."
      >
        <ExportPanel />
      </Dialog>
    </>
  );
}
