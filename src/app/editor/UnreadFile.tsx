import type { ReactElement } from 'react';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { SeverityIcon } from '../ui/SeverityIcon.tsx';
import { useAnswer } from '../worker/use-answer.ts';
import { editorTasks } from './editor-tasks.ts';

const MOST_OFFERED = 6;

const TREE = 'kustomize';

/** Only what lies outside every kustomization's folder stands for the cluster, so all else moves down a folder. */
function setApart(path: string): void {
  const { scenario, change } = useWorkbench.getState();
  const { kustomizeRoot, images } = scenario.settings ?? {};
  const moved = (file: string): string => (file === path ? file : file === '.' ? TREE : `${TREE}/${file}`);
  change(`Moved the other files into ${TREE}/`, {
    ...scenario,
    files: Object.fromEntries(Object.entries(scenario.files).map(([file, text]) => [moved(file), text])),
    settings: {
      ...scenario.settings,
      ...(kustomizeRoot !== undefined && { kustomizeRoot: moved(kustomizeRoot) }),
      ...(images && {
        images: Object.fromEntries(Object.entries(images).map(([image, file]) => [image, moved(file)])),
      }),
    },
    view: { ...scenario.view, file: path, compare: undefined },
  });
}

/** Says that the open file is no part of the build, and offers it the names of the files that the build lacks. */
export function UnreadFile({ path }: { path: string }): ReactElement | null {
  const { value } = useAnswer(async () => ({ path, unread: await editorTasks.unread({ file: path }) }), [path]);
  if (value?.path !== path || !value.unread) return null;
  return (
    <section aria-label="Outside the build" className="flex shrink-0 gap-2 border-t bg-sunken px-3 py-2">
      <SeverityIcon severity="info" className="mt-0.75" />
      <div className="flex min-w-0 flex-1 flex-wrap gap-1.5">
        <p className="w-full">
          <span className="font-semibold">The build does not read this file.</span>{' '}
          <span className="text-muted">None of its kustomizations names it.</span>
        </p>
        {value.unread.lacking.slice(0, MOST_OFFERED).map((name) => (
          <Button
            key={name}
            small
            className="max-w-full"
            onClick={() => useWorkbench.getState().renameFile(path, name)}
          >
            <span className="truncate">Use it as {name}</span>
          </Button>
        ))}
        {!path.includes('/') && (
          <Button small onClick={() => setApart(path)}>
            The cluster already holds it
          </Button>
        )}
      </div>
    </section>
  );
}
