import { Ban, CircleDashed, CirclePause, CirclePlay } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Status } from '../../engine/report.ts';

const LOOKS = {
  starts: { Icon: CirclePlay, colours: 'bg-win-soft text-win', meaning: 'Nothing in these files stops it' },
  blocked: { Icon: CirclePause, colours: 'bg-danger-soft text-danger', meaning: 'The kubelet cannot create it' },
  rejected: { Icon: Ban, CircleDashed, colours: 'bg-danger-soft text-danger', meaning: 'No pod is ever made' },
  'not rendered': { Icon: CircleDashed, colours: 'bg-unknown-soft text-unknown', meaning: 'Only its values are known' },
} as const;

export function StatusChip({ status }: { status: Status | 'not rendered' }): ReactElement {
  const { Icon, colours, meaning } = LOOKS[status];
  return (
    <span title={meaning} className={`chip ${colours}`}>
      <Icon aria-hidden size={12} />
      <span className={status === 'starts' ? 'max-sm:sr-only' : ''}>{status}</span>
    </span>
  );
}
