import type { ReactElement } from 'react';
import { Breakable } from '../ui/Breakable.tsx';
import { endOf } from '../ui/folder-names.ts';
import type { Column } from '../worker/protocol.ts';
import { ON_END } from './column-widths.ts';

export function TableHead({
  columns,
  widths,
}: {
  columns: readonly Column[];
  widths: readonly number[];
}): ReactElement {
  return (
    <>
      <colgroup>
        <col className="w-(--name)" />
        <col />
        {columns.map((column, index) => (
          <col key={column.id} style={{ width: `${widths[index]}rem` }} />
        ))}
      </colgroup>
      <thead>
        <tr aria-rowindex={1}>
          <th scope="col" rowSpan={2} className="name-cell pl-6.5!">
            Variable
          </th>
          <th scope="col" rowSpan={2} className="value-cell">
            Value
          </th>
          {columns.length > 0 && (
            <td colSpan={columns.length} className="px-3 pt-1.5">
              {columns.length > 1 && (
                <span className="flex items-center gap-2 text-[0.6875rem] whitespace-nowrap text-muted">
                  <span>lowest{columns.length > 2 && ' precedence'}</span>
                  <span className="precedence-arrow" />
                  highest
                </span>
              )}
            </td>
          )}
        </tr>
        <tr aria-rowindex={2}>
          {columns.map(({ id, title, detail = '' }, index) => (
            <th
              key={id}
              scope="col"
              title={detail ? `${title}: ${detail}` : title}
              className={widths[index] === ON_END ? 'on-end' : 'pr-1! align-top!'}
            >
              <div>
                <span className="line-clamp-2 wrap-anywhere">
                  {widths[index] === ON_END ? endOf(title, 1) : <Breakable text={endOf(title, 2)} />}
                </span>{' '}
                <span className="line-clamp-3 font-normal wrap-anywhere text-muted">
                  {widths[index] === ON_END ? detail : <Breakable text={detail} />}
                </span>
              </div>
            </th>
          ))}
        </tr>
      </thead>
    </>
  );
}
