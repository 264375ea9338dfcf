import type { CSSProperties, ReactElement } from 'react';
import { Breakable } from '../ui/Breakable.tsx';
import type { Column, Table } from '../worker/protocol.ts';

/** In rem, the least width that keeps the words of a column's heading whole, within reason. */
function leastWidth({ title, detail = '', contested }: Column): number {
  const longest = Math.max(...`${title} ${detail}`.split(/[ /]/).map((word) => word.length));
  return Math.max(contested ? 6.5 : 4, Math.min(9, 1.5 + 0.46 * longest));
}

/** Where the layers would take more than this many rem, those that hold only marks stand their headings on end. */
const CROWDED = 32;
const ON_END = 2.5;

const sum = (widths: readonly number[]): number => widths.reduce((a, b) => a + b, 0);

function widthsOf(columns: readonly Column[]): number[] {
  const crowded = sum(columns.map(leastWidth)) > CROWDED;
  return columns.map((column) => (crowded && !column.contested ? ON_END : leastWidth(column)));
}

/** The measures from which table.css shares out the width. */
export const sheetSizes = ({ columns, longestName }: Table): CSSProperties =>
  ({
    '--longest-name': longestName,
    '--layers': `${sum(widthsOf(columns))}rem`,
    '--contested': columns.filter(({ contested }) => contested).length,
  }) as CSSProperties;

export function TableHead({ columns }: { columns: readonly Column[] }): ReactElement {
  const widths = widthsOf(columns);
  return (
    <>
      <colgroup>
        <col className="w-(--name)" />
        <col />
        {columns.map((column, index) => (
          <col
            key={column.id}
            style={{ width: `calc(${widths[index]}rem + ${column.contested ? 'var(--share)' : '0rem'})` }}
          />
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
                  <Breakable text={title} />
                </span>{' '}
                <span className="line-clamp-3 font-normal wrap-anywhere text-muted">
                  <Breakable text={detail} />
                </span>
              </div>
            </th>
          ))}
        </tr>
      </thead>
    </>
  );
}
