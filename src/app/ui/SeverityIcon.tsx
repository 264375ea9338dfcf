import { CircleX, Info, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Severity } from '../../engine/model/finding.ts';

const LOOKS = {
  error: { Icon: CircleX, colour: 'text-danger', name: 'Error' },
  warning: { Icon: TriangleAlert, colour: 'text-warn', name: 'Warning' },
  info: { Icon: Info, colour: 'text-muted', name: 'Note' },
} as const;

export function SeverityIcon({ severity, className = '' }: { severity: Severity; className?: string }): ReactElement {
  const { Icon, colour, name } = LOOKS[severity];
  return <Icon role="img" aria-label={name} size={14} className={`shrink-0 ${colour} ${className}`} />;
}
