import { FilePlus2, FolderClock, FolderOpen, History, Save, Square } from 'lucide-react';
import { lazy, type ReactElement, useState } from 'react';
import { setKeepSecrets, startWork } from '../navigation/navigate.ts';
import { useVisit } from '../navigation/visit.ts';
import { openShare } from '../sharing/ShareButton.tsx';
import { pickScenarioFile } from '../sharing/scenario-file.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';

const SavedWork = lazy(() => import('./SavedWork.tsx'));

export function WorkMenu(): ReactElement {
  const [listing, setListing] = useState(false);
  const visit = useVisit((state) => (state.gallery ? undefined : state.visit));
  const keepSecrets = visit?.keepSecrets === true;
  const items: MenuItem[] = [
    { label: 'New scenario', icon: FilePlus2, onSelect: () => startWork({ files: { 'app.yaml': '' } }) },
    { label: 'Saved work…', icon: History, onSelect: () => setListing(true) },
    { label: 'Open scenario file…', icon: FolderOpen, separated: true, onSelect: pickScenarioFile },
    { label: 'Save scenario file…', icon: Save, disabled: !visit, onSelect: () => openShare('file') },
    {
      label: 'Keep secret values in this browser',
      detail: 'For this scenario, unencrypted. Otherwise a reload replaces them with placeholders.',
      icon: Square,
      checked: keepSecrets,
      disabled: !visit,
      separated: true,
      onSelect: () => setKeepSecrets(!keepSecrets),
    },
  ];
  return (
    <>
      <Menu variant="ghost" icon={FolderClock} title="Work" className="max-lg:px-0" items={items}>
        <span className="max-lg:sr-only">Work</span>
      </Menu>
      <Dialog
        open={listing}
        onClose={() => setListing(false)}
        title="Saved work"
        description="All that you have edited is kept in this browser until you delete it."
      >
        <SavedWork onOpened={() => setListing(false)} />
      </Dialog>
    </>
  );
}
