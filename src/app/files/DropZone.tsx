import { FolderDown } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { openSources } from './intake.ts';

/** A dialog that is open has its own use for a file. */
const isForWorkbench = ({ dataTransfer }: DragEvent): boolean =>
  dataTransfer?.types.includes('Files') === true && !document.querySelector('[role=dialog]');

/** Takes files and folders that are dropped anywhere on the page. */
export function DropZone(): ReactElement | null {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    function handleDrag(event: DragEvent): void {
      // Left to itself, the browser would leave the page to show the file.
      if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
      if (!isForWorkbench(event)) return;
      event.stopPropagation();
      setOver(event.type === 'dragenter' || event.type === 'dragover');
      if (event.type !== 'drop') return;
      const items = [...(event.dataTransfer?.items ?? [])];
      openSources(items.flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? []));
    }
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, handleDrag, options);
    // A drag that ends on an element which has just left the page tells nobody. No pointer event comes during a drag.
    addEventListener('pointermove', () => setOver(false), options);
    return () => listening.abort();
  }, []);
  if (!over) return null;
  return (
    <div className="pointer-events-none absolute inset-3 z-50 grid place-content-center justify-items-center gap-2 rounded-xl border-2 border-dashed border-accent bg-accent-soft/95">
      <FolderDown aria-hidden size={32} className="text-accent" />
      <p className="text-lg font-semibold">Drop manifests, a folder or a chart</p>
      <p className="text-muted">They are read here, and go nowhere else.</p>
    </div>
  );
}
