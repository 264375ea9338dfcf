import { type ReactElement, type SyntheticEvent, useId, useState } from 'react';
import { joinPath } from '../../engine/model/paths.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';

function selectStem(input: HTMLInputElement | null): void {
  if (!input) return;
  const start = input.value.lastIndexOf('/') + 1;
  const dot = input.value.lastIndexOf('.');
  input.focus();
  input.setSelectionRange(start, dot > start ? dot : input.value.length);
}

export default function RenameForm({ path, onDone }: { path: string; onDone: () => void }): ReactElement {
  const [typed, setTyped] = useState(path);
  const [error, setError] = useState<string>();
  const errorId = useId();

  function handleSubmit(event: SyntheticEvent): void {
    event.preventDefault();
    const { scenario, renameFile } = useWorkbench.getState();
    const wanted = joinPath('', typed.trim().replaceAll('\\', '/'));
    if (wanted === '' || typed.trim().endsWith('/')) setError('A file needs a name.');
    else if (wanted.split('/')[0] === '..') setError('A path cannot leave the top folder.');
    else if (wanted !== path && Object.hasOwn(scenario.files, wanted)) setError(`${wanted} already exists.`);
    else {
      if (wanted !== path) renameFile(path, wanted);
      onDone();
    }
  }

  return (
    <form
      className="flex flex-wrap items-center gap-2 border-b bg-sunken p-2"
      onSubmit={handleSubmit}
      onKeyDown={({ key }) => key === 'Escape' && onDone()}
    >
      <input
        ref={selectStem}
        aria-label={`New path for ${path}`}
        aria-invalid={error !== undefined}
        aria-describedby={errorId}
        spellCheck={false}
        autoCapitalize="off"
        className="field flex-1 font-mono"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Button type="submit" variant="primary">
        Rename
      </Button>
      <Button onClick={onDone}>Cancel</Button>
      <p id={errorId} aria-live="polite" className={`w-full text-xs ${error ? 'text-danger' : 'text-muted'}`}>
        {error ?? 'A slash makes a folder: overlays/prod/kustomization.yaml.'}
      </p>
    </form>
  );
}
