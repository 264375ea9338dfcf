import { type ReactElement, useState } from 'react';
import type { Build } from '../../engine/report.ts';
import { type Settings, withBuild } from '../../engine/scenario.ts';
import { useWorkbench } from '../state/workbench.ts';
import { folderLabel } from '../ui/folder-names.ts';
import { useEngine } from '../worker/client.ts';
import { wordingOf } from '../worker/detections.ts';
import type { Overview } from '../worker/protocol.ts';

/** By build: what chose it when it was last shown, so that a chart gets its values files and flags back. */
const lastChoices = new Map<string, Settings>();

useWorkbench.subscribe((now, before) => {
  if (now.loads !== before.loads || now.changes !== before.changes) lastChoices.clear();
});

function groupsOf({ build, builds, kustomize }: Overview): Map<string, Build[]> {
  const groups = new Map<string, Build[]>();
  const ids = new Set<string>();
  function add(label: string, each: Build): void {
    if (!ids.has(each.id)) groups.set(label, [...(groups.get(label) ?? []), each]);
    ids.add(each.id);
  }
  for (const each of builds) add(wordingOf(each.builder).heading, each);
  for (const folder of kustomize?.folders ?? [])
    add('Included by others', { id: folder, builder: 'kustomize', folder, settings: { kustomizeRoot: folder } });
  add(kustomize ? 'Not found' : 'Chosen', build);
  return groups;
}

/** Chooses among all that could be built from the files. */
export function BuildPicker({ overview }: { overview: Overview }): ReactElement {
  const [asked, setAsked] = useState<{ readonly id: string; readonly settings: Settings }>();
  const isAwaited = useEngine(({ resolved }) => resolved?.settings !== asked?.settings);
  const isAsked = useWorkbench(({ scenario }) => scenario.settings === asked?.settings);
  const groups = groupsOf(overview);

  function handleChoose(id: string): void {
    const build = [...groups.values()].flat().find((each) => each.id === id);
    const { scenario } = useWorkbench.getState();
    const helmArgs = scenario.settings?.helmArgs;
    if (!build) return;
    if (helmArgs && !(isAsked && isAwaited)) lastChoices.set(overview.build.id, { helmArgs });
    const settings = withBuild(scenario.settings ?? {}, { settings: lastChoices.get(id) ?? build.settings });
    setAsked({ id, settings });
    useWorkbench.setState({ scenario: { ...scenario, settings }, edited: true });
  }

  return (
    <select
      aria-label="Folder to build"
      className="field field-sizing-content max-w-fit flex-1 truncate font-medium @xl:basis-32"
      value={asked && isAsked && isAwaited ? asked.id : overview.build.id}
      onChange={({ target }) => handleChoose(target.value)}
    >
      {[...groups].map(([label, builds]) => (
        <optgroup key={label} label={label}>
          {builds.map(({ id }) => (
            <option key={id} value={id}>
              {id === '.' ? '. (top folder)' : folderLabel(id)}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}
