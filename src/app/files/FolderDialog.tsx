import type { ReactElement } from 'react';
import { counted } from '../../engine/model/prose.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useIntake } from './intake.ts';
import { takeOpened } from './open-sources.ts';
import type { Opened } from './read-files.ts';

export default function FolderDialog({ opened }: { opened: Opened }): ReactElement {
  return (
    <Dialog
      open
      title={`Open ${counted(Object.keys(opened.files).length, 'file')}${opened.folder ? ` from ${opened.folder}` : ''}`}
      description="You have other files open."
      onClose={() => useIntake.setState({ waiting: undefined })}
    >
      <div className="flex flex-wrap justify-end gap-2">
        <Button onClick={() => takeOpened(opened, 'add')}>Add beside them</Button>
        <Button variant="primary" onClick={() => takeOpened(opened, 'replace')}>
          Replace them
        </Button>
      </div>
    </Dialog>
  );
}
