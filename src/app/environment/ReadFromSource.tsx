import { BookOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import type { SystemInfo } from '../../engine/catalog.ts';
import { Popover } from '../ui/Popover.tsx';

/** Says of the controllers in a build that their steps were not recorded from the running programs. */
export function ReadFromSource({ systems }: { systems: readonly SystemInfo[] }): ReactElement | null {
  const read = systems.flatMap(({ title, evidence }) => (evidence === 'recorded' ? [] : { title, ...evidence }));
  if (read.length === 0) return null;
  return (
    <Popover
      label="Read from source"
      title="Read from source"
      variant="ghost"
      icon={BookOpen}
      className="ml-auto"
      panel={() => (
        <div className="w-80 max-w-full space-y-2 p-3">
          {read.map(({ title, readFrom }) => (
            <p key={title}>
              The steps of {title} were read from the source of {readFrom}, not recorded from a cluster.
            </p>
          ))}
          <p className="text-muted">What kustomize and Helm make of them is held against the real programs.</p>
        </div>
      )}
    >
      <span className="@max-2xl:sr-only">Read from source</span>
    </Popover>
  );
}
