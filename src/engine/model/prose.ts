/** `1 key`, `2 keys`. */
export const counted = (count: number, noun: string): string =>
  // `toLocaleString` would load a locale, which takes a tenth of a short command's time.
  `${String(count).replace(/(?<!\.\d*)\B(?=(?:\d{3})+\b)/g, ',')} ${noun}${count === 1 ? '' : 's'}`;

/** `A`, `A and B`, `A, B and C`; past `most`, `A, B, C and 4 more`. */
export function listed(names: readonly string[], most = 4): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** Orders text by code unit, whatever the locale. */
export const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
