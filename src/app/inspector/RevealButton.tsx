import { Eye, EyeOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { useWorkbench } from '../state/workbench.ts';
import { Button } from '../ui/Button.tsx';

export function RevealButton(): ReactElement {
  const revealed = useWorkbench((state) => state.revealed);
  return (
    <Button
      icon={revealed ? Eye : EyeOff}
      aria-pressed={revealed}
      onClick={() => useWorkbench.getState().setRevealed(!revealed)}
    >
      <span className="@max-xl:sr-only">Reveal secrets</span>
    </Button>
  );
}
