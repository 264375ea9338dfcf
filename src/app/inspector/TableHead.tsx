import { ChevronDown } from 'lucide-react';
import { lazy, type ReactElement } from 'react';
import { Popover } from '../ui/Popover.tsx';
import type { Column } from '../worker/protocol.ts';

const LayerList = lazy(() => import('./LayerList.tsx'));

export function TableHead({ noun, columns }: { noun: string; columns: readonly Column[] }): ReactElement {
  return (
    <thead>
      <tr aria-rowindex={1}>
        <th scope="col" className="name-cell pl-6.5">
          {noun}
        </th>
        <th scope="col" className="value-cell">
          Value
        </th>
        <th scope="col" className="source-cell pl-4">
          Source
        </th>
        <th scope="col" className="marks-cell flex! justify-end py-0.5 pr-1">
          <Popover
            small
            variant="ghost"
            label="Layers"
            className="gap-1! font-semibold text-ink"
            panel={(close) => <LayerList columns={columns} onChosen={close} />}
          >
            Layers <ChevronDown aria-hidden size={12} />
          </Popover>
        </th>
        <th scope="col" className="sr-only">
          Shadowed
        </th>
      </tr>
    </thead>
  );
}
