import { FilePlus2, FolderClock, FolderOpen, History, Save } from 'lucide-react';
import { lazy, type ReactElement, useState } from 'react';
import { setKeep, startWork } from '../navigation/navigate.ts';
import { type Keep, useVisit } from '../navigation/visit.ts';
import { openShare } from '../sharing/ShareButton.tsx';
import { pickScenarioFile } from '../sharing/scenario-file.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';

const SavedWork = lazy(() => import('./SavedWork.tsx'));

const KEEPS: readonly (readonly [Keep, label: string, detail: string])[] = [
  [
    'without-secrets',
    'Keep all but the values of Secrets',
    'Those last until the tab closes. The rest is not encrypted.',
  ],
  ['everything', 'Keep secret values too', 'For this scenario, in this browser, not encrypted.'],
  ['nothing', 'Keep nothing', 'This and later work lasts until its tab closes.'],
];

export function WorkMenu(): ReactElement {
  const [listing, setListing] = useState(false);
  const visit = useVisit((state) => (state.gallery ? undefined : state.visit));
  const items: MenuItem[] = [
    { label: 'New scenario', icon: FilePlus2, onSelect: () => startWork({ files: { 'app.yaml': '' } }, 'own') },
    { label: 'Saved work…', icon: History, onSelect: () => setListing(true) },
    { label: 'Open scenario file…', icon: FolderOpen, separated: true, onSelect: pickScenarioFile },
    { label: 'Save scenario file…', icon: Save, disabled: !visit, onSelect: () => openShare('file') },
    ...KEEPS.map(([keep, label, detail], index) => ({
      label,
      detail,
      checked: keep === visit?.keep,
      disabled: !visit,
      separated: index === 0,
      onSelect: () => setKeep(keep),
    })),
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
        description="What outlasts its tab is kept in this browser until you delete it."
      >
        <SavedWork onOpened={() => setListing(false)} />
      </Dialog>
    </>
  );
}
