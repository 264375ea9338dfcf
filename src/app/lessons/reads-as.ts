import { parseAllDocuments } from 'yaml';
import type { Scenario, Settings } from '../../engine/scenario.ts';

/** Edits by hand make a file no more than this many times as long. A longer one is not worth parsing. */
const MOST_GROWTH = 3;

/** What a file says, whatever its comments, quotes, indentation and order of keys. */
function meaningOf(path: string, text: string): string {
  if (!/\.ya?ml$/.test(path)) return text.replaceAll('\r', '').trimEnd();
  const documents = parseAllDocuments(text, { version: '1.1' });
  if (documents.some(({ errors }) => errors.length > 0)) return text;
  try {
    return JSON.stringify(
      documents.map((document) => document.toJS()),
      withSortedKeys,
    );
  } catch {
    // An alias without its anchor, or inside it.
    return text;
  }
}

const withSortedKeys = (_: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** What a switch leaves behind when it is turned off again. */
const isUnset = (value: unknown): boolean => !value || (typeof value === 'object' && Object.keys(value).length === 0);

const settingsText = (settings: Settings = {}): string =>
  JSON.stringify(Object.fromEntries(Object.entries(settings).filter(([, value]) => !isUnset(value))), withSortedKeys);

/** Whether a scenario says what a lesson's does, however it came by its text. */
export function readsAs({ files, settings }: Scenario, lesson: Scenario | undefined): boolean {
  if (!lesson || settingsText(settings) !== settingsText(lesson.settings)) return false;
  const written = Object.entries(lesson.files);
  function isSame([path, text]: [string, string]): boolean {
    const own = files[path] ?? '';
    return own === text || (own.length <= MOST_GROWTH * text.length && meaningOf(path, own) === meaningOf(path, text));
  }
  return written.length === Object.keys(files).length && written.every(isSame);
}
