import { SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import { listed } from '../../engine/model/prose.ts';
import { useWorkbench } from '../state/workbench.ts';
import { folderLabel } from '../ui/folder-names.ts';
import { Popover } from '../ui/Popover.tsx';
import type { Overview } from '../worker/protocol.ts';
import { BuildEnvPanel } from './BuildEnvPanel.tsx';
import { ReleasePicker } from './ReleasePicker.tsx';
import { useSystems } from './use-systems.ts';

function Folders({ label, folders }: { label: string; folders: readonly string[] }): ReactElement | null {
  if (folders.length === 0) return null;
  return (
    <optgroup label={label}>
      {folders.map((folder) => (
        <option key={folder} value={folder}>
          {folder === '.' ? '. (top folder)' : folderLabel(folder)}
        </option>
      ))}
    </optgroup>
  );
}

/** The build's command line as controls: which folder, which release and what shell. */
export default function KustomizeBar({ kustomize }: { kustomize: NonNullable<Overview['kustomize']> }): ReactElement {
  const { root, roots, folders, bareKeys, failed, missing } = kustomize;
  const system = useSystems().find(({ setting }) => setting === 'kustomize');
  const chosen = useWorkbench((state) => state.scenario.settings?.kustomizeRoot);
  const isRoot = new Set(roots);
  return (
    <section
      aria-label="kustomize build"
      className="flex min-h-11.25 shrink-0 flex-wrap items-center gap-2 border-b bg-sunken px-3 py-1.5"
    >
      <span className="font-mono text-xs text-muted @max-xl:hidden">kustomize build</span>
      <select
        aria-label="Folder to build"
        className="field max-w-fit flex-1 truncate font-medium @xl:basis-32"
        value={chosen !== undefined && folders.includes(chosen) ? chosen : root}
        onChange={({ target }) => useWorkbench.getState().setSettings({ kustomizeRoot: target.value })}
      >
        <Folders label="Not found" folders={folders.includes(root) ? [] : [root]} />
        <Folders label="Roots" folders={roots} />
        <Folders label="Included by others" folders={folders.filter((folder) => !isRoot.has(folder))} />
      </select>
      {system && <ReleasePicker system={system} className="@max-xl:flex-1" />}
      <Popover
        label="Build environment"
        variant="ghost"
        icon={SquareTerminal}
        title="Build environment"
        panel={() => <BuildEnvPanel bareKeys={bareKeys} />}
      >
        <span className="@max-2xl:sr-only">Build environment</span>
        {bareKeys.length > 0 && (
          <span className="chip bg-unknown-soft px-1.5 py-0 text-unknown">{bareKeys.length}</span>
        )}
      </Popover>
      {failed && <span className="chip bg-danger-soft text-danger">build fails</span>}
      {!failed && missing.length > 0 && (
        <p className="w-full text-xs wrap-anywhere text-unknown">Partial: built without {listed(missing, 3)}.</p>
      )}
    </section>
  );
}
