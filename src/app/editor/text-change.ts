export interface TextChange {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** True between the halves of a CRLF or of a surrogate pair, where an editor has no position. */
const splits = (text: string, at: number): boolean =>
  at > 0 && /^(?:\r\n|[\ud800-\udbff].)/.test(text.slice(at - 1, at + 1));

/** The one replacement that turns `before` into `after` and leaves as much as it can at each end. */
export function changeBetween(before: string, after: string): TextChange {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before.charCodeAt(start) === after.charCodeAt(start)) start += 1;
  if (splits(before, start)) start -= 1;
  let kept = 0;
  while (
    kept < shorter - start &&
    before.charCodeAt(before.length - kept - 1) === after.charCodeAt(after.length - kept - 1)
  )
    kept += 1;
  if (kept > 0 && splits(before, before.length - kept)) kept -= 1;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}
