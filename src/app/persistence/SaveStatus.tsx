import type { ReactElement } from 'react';
import { useVisit } from '../navigation/visit.ts';
import { useSaveStatus } from './autosave.ts';
import { useWithheld } from './save.ts';

const WORDS = { saving: 'Saving…', saved: 'Saved', failed: 'Not saved' } as const;

export function SaveStatus(): ReactElement {
  const visit = useVisit((state) => state.visit);
  const status = useSaveStatus((state) => state[visit?.id ?? '']);
  const withheld = useWithheld((state) => state[visit?.id ?? '']);
  const detail = visit?.keep === 'nothing' ? ' for this tab' : withheld ? ', secrets for this tab' : '';
  return (
    <span className="px-2 text-xs whitespace-nowrap text-muted max-xl:sr-only">
      {status && WORDS[status]}
      {status === 'saved' && detail}
    </span>
  );
}
