import { Share2 } from 'lucide-react';
import { lazy, type ReactElement } from 'react';
import { create } from 'zustand';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useEngine } from '../worker/client.ts';
import type { ShareForm } from './SharePanel.tsx';

const SharePanel = lazy(() => import('./SharePanel.tsx'));

const useShareDialog = create<{ readonly form?: ShareForm }>(() => ({}));

export const openShare = (form: ShareForm): void => useShareDialog.setState({ form });

export function ShareButton(): ReactElement {
  const form = useShareDialog((state) => state.form);
  const isResolved = useEngine((state) => state.screen !== undefined);
  return (
    <>
      <Button
        variant="primary"
        icon={Share2}
        title="Share"
        className="max-sm:px-0"
        disabled={!isResolved}
        onClick={() => openShare('link')}
      >
        <span className="max-sm:sr-only">Share</span>
      </Button>
      <Dialog
        open={form !== undefined}
        onClose={() => useShareDialog.setState({ form: undefined })}
        title="Share"
        description="The link itself holds the scenario. Nothing is uploaded."
      >
        <SharePanel initialForm={form ?? 'link'} />
      </Dialog>
    </>
  );
}
