import type { Files } from '../../engine/scenario.ts';
import { textOf } from './files.ts';

/** Shorter text is being typed, and any key changes much of it. */
const SHORTEST = 40;

function isEditOf(before: string, after: string): boolean {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head += 1;
  while (head + tail < most && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail += 1;
  if (before.length < SHORTEST || head + tail >= before.length / 2) return true;
  // A fix may touch both ends of a file.
  const [lines, kept] = [before.split('\n'), new Set(after.split('\n'))];
  return lines.filter((line) => kept.has(line)).length >= lines.length * 0.9;
}

/** True where a file is gone, or other text was pasted over it. One that was edited or renamed is still there. */
export function isReplaced(path: string, before: Files, after: Files): boolean {
  const [was, is] = [textOf(before, path), textOf(after, path)];
  if (was === undefined || was === is) return false;
  return is === undefined ? !Object.values(after).includes(was) : !isEditOf(was, is);
}

/** True where text has come that the reader has not seen: in a new file, or in place of a file's. */
export function hasOtherFiles(before: Files, after: Files): boolean {
  const isNew = ([path, text]: readonly [string, string]): boolean =>
    text.length - (textOf(before, path)?.length ?? 0) >= SHORTEST &&
    (textOf(before, path)?.length ?? 0) < SHORTEST &&
    !Object.values(before).includes(text);
  return Object.entries(after).some(isNew) || Object.keys(before).some((path) => isReplaced(path, before, after));
}
