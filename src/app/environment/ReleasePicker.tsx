import { type ReactElement, useState } from 'react';
import type { SystemInfo } from '../../engine/catalog.ts';
import { parseRelease } from '../../engine/model/release.ts';
import { useWorkbench } from '../state/workbench.ts';
import { releaseOf } from './switches.ts';

const OTHER = 'other';

/** Offers a release on each side of every boundary, and takes any other number. */
export function ReleasePicker({
  system,
  named = false,
  className = '',
}: {
  system: SystemInfo;
  /** Puts the system's title in front of each release. */
  named?: boolean;
  className?: string;
}): ReactElement | null {
  const { setting, title, offered } = system;
  const release = useWorkbench((state) => releaseOf(system, state.scenario.settings ?? {}));
  // What is typed stands only while the release is the one that it left, so another picker's choice ends it.
  const [draft, setDraft] = useState<{ readonly text: string; readonly release?: string }>();
  if (draft && draft.release !== release) setDraft(undefined);
  const typed = draft?.text;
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
          setDraft(value === OTHER ? { text: release, release } : undefined);
          if (value !== OTHER) choose(value);
        }}
      >
        {choices.map(({ version, note }) => (
          <option key={version} value={version}>
            {named && `${title} `}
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
            setDraft({ text: value, release: parseRelease(value) ?? release });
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
