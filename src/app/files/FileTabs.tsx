import {
  ClipboardPaste,
  Ellipsis,
  FilePlus2,
  FileUp,
  FolderOpen,
  FolderTree,
  Pencil,
  Trash2,
  Undo2,
} from 'lucide-react';
import { lazy, type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { counted } from '../../engine/model/prose.ts';
import { freePath, openFileOf } from '../state/files.ts';
import { undoable, useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { Deferred } from '../ui/Deferred.tsx';
import { Menu, type MenuItem } from '../ui/Menu.tsx';
import { pickFiles, replaceFiles } from './intake.ts';
import { pasteFromClipboard } from './paste.ts';
import { SpareButton } from './SpareButton.tsx';

const FileTree = lazy(() => import('./FileTree.tsx'));
const RenameForm = lazy(() => import('./RenameForm.tsx'));

const needsTree = (paths: readonly string[]): boolean =>
  paths.length > (paths.some((path) => path.includes('/')) ? 2 : 6);

function addFile(): void {
  const { scenario, addFiles, showOrigin } = useWorkbench.getState();
  const file = freePath(scenario.files, 'new');
  addFiles({ [file]: '' });
  showOrigin({ file, line: 1 });
}

interface Props {
  /** Whether files can be added, renamed and removed. */
  readonly manageable: boolean;
  /** Controls for the end of the bar. */
  readonly children?: ReactNode;
}

/** The bar above the editor: a tab for each of a few files, or a tree for many. */
export function FileTabs({ manageable, children }: Props): ReactElement {
  const paths = useWorkbench(useShallow((state) => Object.keys(state.scenario.files)));
  const current = useWorkbench((state) => openFileOf(state.scenario));
  const change = useWorkbench(undoable);
  const [treeOpen, setTreeOpen] = useState(manageable);
  const [renaming, setRenaming] = useState<string>();
  const bar = useRef<HTMLDivElement>(null);
  const tree = needsTree(paths) && (manageable || paths.length > 6);
  useEffect(() => {
    const tab = bar.current?.querySelector<HTMLElement>('[aria-current]');
    tab?.parentElement?.scrollTo({ left: tab.offsetLeft - 48 });
  }, [current]);

  function handleRenamed(): void {
    setRenaming(undefined);
    bar.current?.querySelector<HTMLElement>('[aria-haspopup]')?.focus();
  }

  const actions: MenuItem[] = [
    { label: 'Paste as a file', icon: ClipboardPaste, onSelect: () => pasteFromClipboard() },
    { label: 'Open files…', icon: FileUp, onSelect: () => pickFiles('files') },
    { label: 'Open a folder…', icon: FolderOpen, onSelect: () => pickFiles('folder') },
  ];
  if (current !== undefined) {
    actions.push(
      { label: 'Rename this file…', icon: Pencil, separated: true, onSelect: () => setRenaming(current) },
      { label: 'Remove this file', icon: Trash2, onSelect: () => useWorkbench.getState().removeFile(current) },
      {
        label: 'Start empty',
        detail: 'Removes all files',
        onSelect: () => replaceFiles('Removed all files', { 'app.yaml': '' }),
      },
    );
  }

  if (change)
    actions.push({
      label: 'Undo',
      detail: change.title,
      icon: Undo2,
      separated: true,
      onSelect: useWorkbench.getState().undo,
    });

  return (
    <>
      <div ref={bar} className="flex h-11.25 shrink-0 items-center gap-1 border-b px-2">
        {tree ? (
          <>
            <Button variant="ghost" icon={FolderTree} aria-expanded={treeOpen} onClick={() => setTreeOpen(!treeOpen)}>
              {counted(paths.length, 'file')}
            </Button>
            {/* Right to left, so that a long path loses its beginning and not its name. */}
            <h2 dir="rtl" title={current} className="min-w-0 flex-1 truncate pl-1 text-left font-medium">
              <bdi>{current}</bdi>
            </h2>
          </>
        ) : (
          <nav
            aria-label="Files"
            className="relative flex min-w-0 flex-1 gap-4 overflow-x-auto px-1.5 [scrollbar-width:none]"
          >
            {paths.map((path) => (
              <button
                key={path}
                type="button"
                aria-current={path === current ? 'true' : undefined}
                className="tab aria-[current]:border-b-accent aria-[current]:text-ink"
                onClick={() => useWorkbench.getState().setView({ file: path })}
                onDoubleClick={() => manageable && setRenaming(path)}
              >
                {path}
              </button>
            ))}
          </nav>
        )}
        {manageable && (
          <>
            <SpareButton />
            <Button variant="ghost" icon={FilePlus2} aria-label="New file" onClick={addFile} />
            <Menu variant="ghost" icon={Ellipsis} aria-label="File actions" items={actions} />
          </>
        )}
        {children}
      </div>
      <Deferred>
        {renaming !== undefined && renaming === current && (
          <RenameForm key={renaming} path={renaming} onDone={handleRenamed} />
        )}
      </Deferred>
      <Deferred>{tree && treeOpen && current !== undefined && <FileTree paths={paths} current={current} />}</Deferred>
    </>
  );
}
