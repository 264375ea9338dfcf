import type { Column, Table } from '../worker/protocol.ts';

/** In rem. A layer that holds only marks takes this much with its heading stood on end. */
export const ON_END = 2.5;
const MOST_SHARE = 8;

/** In rem. The value takes what the others leave. */
export interface Widths {
  readonly name: number;
  /** The name and the value, which stay in place while the layers scroll. */
  readonly pinned: number;
  readonly layers: readonly number[];
  /** The least width of the whole table. It scrolls sideways where it has less. */
  readonly least: number;
}

const sum = (widths: readonly number[]): number => widths.reduce((a, b) => a + b, 0);
const clamp = (least: number, wanted: number, most: number): number => Math.max(least, Math.min(most, wanted));

/** Enough to keep the words of a heading whole, within reason, and to begin a value. */
function uprightWidth({ title, detail = '', contested }: Column): number {
  const longest = Math.max(...`${title} ${detail}`.split(/[- /]/).map((word) => word.length));
  return clamp(contested ? 6.5 : 4, 1.5 + 0.46 * longest, 8);
}

/** Shares out `room`. The name and the value are served first, then the layers that draw values. */
export function columnWidths({ columns, longestName }: Table, room: number): Widths {
  const name = clamp(9, 3.5 + 0.49 * longestName, 0.28 * room);
  const value = Math.min(13, 0.27 * room);
  const crowded = name + value + sum(columns.map(uprightWidth)) > room;
  const least = columns.map((column) => (crowded && !column.contested ? ON_END : uprightWidth(column)));
  const rivals = columns.filter(({ contested }) => contested).length;
  const share = clamp(0, (room - name - value - sum(least)) / (rivals + 2), MOST_SHARE);
  return {
    name,
    pinned: name + value,
    layers: least.map((width, index) => (columns[index]?.contested ? width + share : width)),
    least: name + value + sum(least),
  };
}
