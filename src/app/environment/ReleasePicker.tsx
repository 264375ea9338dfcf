import { type ReactElement, useState } from 'react';
import type { SystemInfo } from '../../engine/catalog.ts';
import { parseRelease } from '../../engine/model/release.ts';
import { useWorkbench } from '../state/workbench.ts';
import { releaseOf } from './switches.ts';

const OTHER = 'other';

/** Offers a release on each side of every boundary, and takes any other number. */
export function ReleasePicker({
  system,
  className = '',
}: {
  system: SystemInfo;
  className?: string;
}): ReactElement | null {
  const { setting, title, offered } = system;
  const release = useWorkbench((state) => releaseOf(system, state.scenario.settings ?? {}));
  const [typed, setTyped] = useState<string>();
  if (!setting || release === undefined) return null;
  const choices = offered.some(({ version }) => version === release) ? offered : [...offered, { version: release }];
  const choose = (version: string | undefined): void => {
    if (version) useWorkbench.getState().setSettings({ [setting]: version });
  };
  return (
    <>
      <select
        aria-label={`${title} release`}
        className={`field max-w-60 truncate ${className}`}
        value={typed === undefined ? release : OTHER}
        onChange={({ target: { value } }) => {
          setTyped(value === OTHER ? release : undefined);
          if (value !== OTHER) choose(value);
        }}
      >
        {choices.map(({ version, note }) => (
          <option key={version} value={version}>
            {note ? `${version} (${note})` : version}
          </option>
        ))}
        <option value={OTHER}>Other…</option>
      </select>
      {typed !== undefined && (
        <input
          aria-label={`Other ${title} release`}
          aria-invalid={!parseRelease(typed)}
          spellCheck={false}
          className="field w-24"
          value={typed}
          onChange={({ target: { value } }) => {
            setTyped(value);
            choose(parseRelease(value));
          }}
        />
      )}
      {typed !== undefined && !parseRelease(typed) && (
        <span className="text-xs text-danger">Not a release; still {release}</span>
      )}
    </>
  );
}
