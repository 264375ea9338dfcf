import { ChevronRight, FileText } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useId, useMemo, useState } from 'react';
import { useWorkbench } from '../state/workbench.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { VirtualList, whole } from '../ui/VirtualList.tsx';
import { type TreeLine, treeLines } from './tree.ts';

/** A tree of more files than this starts with its folders closed, and can be searched. */
const SMALL_TREE = 24;

export default function FileTree({ paths, current }: { paths: readonly string[]; current: string }): ReactElement {
  const id = useId();
  const [search, setSearch] = useState('');
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [activePath, setActivePath] = useState(current);
  const large = paths.length > SMALL_TREE;
  useEffect(() => {
    setActivePath(current);
    setToggled((last) => new Map([...last].filter(([folder, open]) => open || !current.startsWith(folder))));
  }, [current]);
  const lines = useMemo((): TreeLine[] => {
    const words = search.toLowerCase().split(' ').filter(Boolean);
    if (words.length === 0)
      return treeLines(paths, (folder) => toggled.get(folder) ?? (!large || current.startsWith(folder)));
    return paths
      .filter((path) => words.every((word) => path.toLowerCase().includes(word)))
      .map((path) => ({ path, name: path, depth: 0 }));
  }, [paths, search, toggled, large, current]);
  const active = Math.max(
    0,
    lines.findIndex(({ path }) => path === activePath),
  );

  function choose({ path, open }: TreeLine): void {
    setActivePath(path);
    if (open === undefined) useWorkbench.getState().setView({ file: path });
    else setToggled(new Map(toggled).set(path, !open));
  }

  function handleKeyDown(event: KeyboardEvent): void {
    const line = lines[active];
    const { key } = event;
    if (!line || (event.target instanceof HTMLInputElement && !/^(ArrowUp|ArrowDown|Enter)$/.test(key))) return;
    const moves = new Map([
      ['ArrowDown', active + 1],
      ['ArrowUp', active - 1],
      ['ArrowRight', line.open ? active + 1 : active],
      ['ArrowLeft', lines.findLastIndex(({ depth }, index) => index < active && depth < line.depth)],
      ['Home', 0],
      ['End', lines.length - 1],
    ]);
    const toggles = key === (line.open ? 'ArrowLeft' : 'ArrowRight') && line.open !== undefined;
    if (toggles || key === 'Enter' || key === ' ') choose(line);
    else if (moves.has(key)) setActivePath(lines[moves.get(key) ?? active]?.path ?? line.path);
    else return;
    event.preventDefault();
  }

  return (
    <div className="flex max-h-[34%] shrink-0 flex-col border-b bg-sunken">
      {large && (
        <SearchBox
          label="Search files"
          className="mx-2 mt-2"
          value={search}
          onSearch={setSearch}
          onKeyDown={handleKeyDown}
        />
      )}
      {lines.length === 0 ? (
        <p className="p-3 text-muted">No file matches.</p>
      ) : (
        <VirtualList
          role="tree"
          aria-label="Files"
          aria-activedescendant={`${id}-${active}`}
          slice={whole(lines)}
          estimate={24}
          active={active}
          className="group m-1 outline-none"
          onKeyDown={handleKeyDown}
        >
          {(line, index) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the tree takes the keys.
            // biome-ignore lint/a11y/useFocusableInteractive: the tree keeps the focus, and names its active item.
            <div
              id={`${id}-${index}`}
              role="treeitem"
              title={line.path}
              aria-level={line.depth + 1}
              aria-expanded={line.open}
              aria-selected={line.path === current}
              style={{ paddingLeft: 8 + 14 * line.depth }}
              className={`flex h-6 cursor-pointer items-center gap-1.5 rounded-md ring-accent ring-inset hover:bg-hover aria-selected:bg-accent-soft aria-selected:font-medium aria-selected:text-accent ${index === active ? 'group-focus-visible:ring-2' : ''}`}
              onClick={() => choose(line)}
            >
              {line.open === undefined ? (
                <FileText aria-hidden size={13} className="shrink-0 text-muted" />
              ) : (
                <ChevronRight aria-hidden size={13} className={`shrink-0 text-muted ${line.open ? 'rotate-90' : ''}`} />
              )}
              <span className="truncate">{line.name}</span>
            </div>
          )}
        </VirtualList>
      )}
    </div>
  );
}
