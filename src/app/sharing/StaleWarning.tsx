import type { ReactElement } from 'react';
import { placeText } from '../../engine/model/origin.ts';
import { useEngine } from '../worker/client.ts';
import { Warning } from './controls.tsx';

/** Says that the table on screen is from before an error. `children` says what follows from that. */
export function StaleWarning({ children }: { children: string }): ReactElement | null {
  const screen = useEngine((state) => state.screen);
  if (!screen?.table?.stale) return null;
  const place = placeText(screen.findings.items.find(({ severity }) => severity === 'error'));
  return (
    <Warning>
      The files have an error{place && ` at ${place}`}, and the table is from before it. {children}
    </Warning>
  );
}
