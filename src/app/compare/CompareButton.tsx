import { Columns2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';
// It has to see the files arrive, long before the panel is loaded.
import './opened.ts';

/** Opens a comparison with empty sides, for which the panel then chooses the most telling pair. */
export function CompareButton(): ReactElement {
  const isOpen = useWorkbench((state) => state.scenario.view?.compare !== undefined);
  return (
    <Button
      variant="ghost"
      icon={Columns2}
      title="Compare"
      aria-pressed={isOpen}
      className="max-lg:px-0"
      onClick={() =>
        useWorkbench.getState().setView({ compare: isOpen ? undefined : { left: {}, right: {} }, across: undefined })
      }
    >
      <span className="max-lg:sr-only">Compare</span>
    </Button>
  );
}
