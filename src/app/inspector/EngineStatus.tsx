import { LoaderCircle } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { sizeOf } from '../state/files.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
import { retryEngine, stopEngine, useEngine } from '../worker/client.ts';

function Progress({ since }: { since: number }): ReactElement {
  const size = useWorkbench((state) => sizeOf(state.scenario.files));
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds(Math.floor((Date.now() - since) / 1000)), 500);
    return () => clearInterval(timer);
  }, [since]);
  return (
    <div className="floating absolute top-1/3 left-1/2 flex h-10 -translate-x-1/2 items-center gap-2 px-3 whitespace-nowrap">
      <LoaderCircle
        role="progressbar"
        aria-label="Resolving"
        size={14}
        className="text-accent motion-safe:animate-spin"
      />
      Resolving{size > 1e5 && ` ${(size / 1e6).toFixed(1)} MB`}…
      {seconds > 0 && (
        <>
          <span className="text-muted tabular-nums">{seconds} s</span>
          <Button small onClick={() => stopEngine('You stopped the engine.')}>
            Stop
          </Button>
        </>
      )}
    </div>
  );
}

/** Shows work that takes long, and work that failed. */
export function EngineStatus(): ReactElement | null {
  const busySince = useEngine((state) => state.busySince);
  const failure = useEngine((state) => state.failure);
  if (busySince !== undefined) return <Progress since={busySince} />;
  if (failure === undefined) return null;
  return (
    <div role="alert" className="flex items-center gap-3 border-b bg-danger-soft px-3 py-2">
      <p className="flex-1 wrap-anywhere">{failure} Your text is kept, and the next edit starts a new one.</p>
      <Button onClick={retryEngine}>Try again</Button>
    </div>
  );
}
