import { Plus, X } from 'lucide-react';
import { type ReactElement, type SyntheticEvent, useState } from 'react';
import { looksSecret } from '../../engine/model/secrecy.ts';
import { textOf } from '../state/files.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';

const { setSettings } = useWorkbench.getState();

/** Edits `buildEnv`. No setting at all means that the shell is unknown, which is not the same as an empty one. */
export function BuildEnvPanel({ bareKeys }: { bareKeys: readonly string[] }): ReactElement {
  const buildEnv = useWorkbench((state) => state.scenario.settings?.buildEnv);
  const revealed = useWorkbench((state) => state.revealed);
  const [added, setAdded] = useState('');
  const names = [...new Set([...bareKeys, ...Object.keys(buildEnv ?? {})])];
  const set = (name: string, value: string): void => setSettings({ buildEnv: { ...buildEnv, [name]: value } });
  const unset = (name: string): void =>
    setSettings({ buildEnv: Object.fromEntries(Object.entries(buildEnv ?? {}).filter(([other]) => other !== name)) });

  function handleAdd(event: SyntheticEvent): void {
    event.preventDefault();
    // A line from a shell, `export FOO="bar"`, is a name and a value.
    const [, name = '', , value] = /^\s*(?:export\s+)?([^=]*?)\s*(?:=(["']?)(.*)\2)?$/.exec(added) ?? [];
    if (name === '') return;
    if (value !== undefined || !names.includes(name)) set(name, value ?? '');
    setAdded('');
  }

  return (
    <div className="grid w-[26rem] max-w-full gap-3 p-4">
      <div>
        <h2 className="font-semibold">The shell that ran kustomize build</h2>
        <p className="text-muted">
          Older releases take the value of an env file’s key from here when its line has no “=”.
        </p>
      </div>
      {names.map((name) => {
        const value = textOf(buildEnv ?? {}, name);
        return (
          <div key={name} className="flex items-center gap-1">
            <label className="grid flex-1 grid-cols-[2fr_3fr] items-center gap-2">
              <span className="font-mono wrap-anywhere">{name}</span>
              <input
                type={looksSecret(name) && !revealed ? 'password' : 'text'}
                autoComplete="off"
                autoCapitalize="off"
                spellCheck={false}
                placeholder={buildEnv ? (value === undefined ? 'not set' : 'empty') : 'unknown'}
                className="field font-mono"
                value={value ?? ''}
                onChange={({ target }) => set(name, target.value)}
              />
            </label>
            <Button
              variant="ghost"
              icon={X}
              aria-label={`Unset ${name}`}
              disabled={value === undefined}
              onClick={() => unset(name)}
            />
          </div>
        );
      })}
      <form className="flex gap-2" onSubmit={handleAdd}>
        <input
          aria-label="Another variable"
          placeholder="Another variable, or NAME=value"
          autoCapitalize="off"
          spellCheck={false}
          className="field flex-1"
          value={added}
          onChange={({ target }) => setAdded(target.value)}
        />
        <Button type="submit" icon={Plus} disabled={!added.trim()}>
          Add
        </Button>
      </form>
      <label className="flex cursor-pointer items-center gap-2">
        <input
          type="checkbox"
          className="size-4"
          checked={buildEnv !== undefined}
          onChange={({ target }) => setSettings({ buildEnv: target.checked ? {} : undefined })}
        />
        The shell is known, and had only these values
      </label>
    </div>
  );
}
