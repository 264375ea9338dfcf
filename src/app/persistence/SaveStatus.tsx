import type { ReactElement } from 'react';
import { useVisit } from '../navigation/visit.ts';
import { useSaveStatus } from './autosave.ts';

const WORDS = { saving: 'Saving…', saved: 'Saved', redacted: 'Saved without secrets', failed: 'Not saved' } as const;

export function SaveStatus(): ReactElement {
  const id = useVisit((state) => state.visit?.id ?? '');
  const status = useSaveStatus((state) => state[id]);
  return <span className="px-2 text-xs whitespace-nowrap text-muted max-xl:sr-only">{status && WORDS[status]}</span>;
}
