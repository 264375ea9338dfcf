import type { CSSProperties, ReactElement } from 'react';
import type { Column, Table } from '../worker/protocol.ts';

/** In rem, the least width that keeps the words of a column's heading whole, within reason. */
function leastWidth({ title, detail = '', contested }: Column): number {
  const longest = Math.max(...`${title} ${detail}`.split(/[ /]/).map((word) => word.length));
  return Math.max(contested ? 6.5 : 4, Math.min(9, 1.5 + 0.46 * longest));
}

/** The measures from which table.css shares out the width. */
export const sheetSizes = ({ columns, longestName }: Table): CSSProperties =>
  ({
    '--longest-name': longestName,
    '--layers': `${columns.reduce((sum, column) => sum + leastWidth(column), 0)}rem`,
    '--contested': columns.filter(({ contested }) => contested).length,
  }) as CSSProperties;

/** A path may break after each of its slashes. */
const breakable = (text: string): ReactElement[] =>
  text.split(/(?<=\/)/).map((piece, index) => (
    <span key={index}>
      {piece}
      <wbr />
    </span>
  ));

export function TableHead({ columns }: { columns: readonly Column[] }): ReactElement {
  return (
    <>
      <colgroup>
        <col className="w-(--name)" />
        <col />
        {columns.map((column) => (
          <col
            key={column.id}
            style={{ width: `calc(${leastWidth(column)}rem + ${column.contested ? 'var(--share)' : '0rem'})` }}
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
          {columns.map(({ id, title, detail }) => (
            <th key={id} scope="col" title={detail ? `${title}: ${detail}` : title} className="pr-1! align-top!">
              <span className="line-clamp-2 wrap-anywhere">{breakable(title)}</span>{' '}
              <span className="line-clamp-3 font-normal wrap-anywhere text-muted">{breakable(detail ?? '')}</span>
            </th>
          ))}
        </tr>
      </thead>
    </>
  );
}
