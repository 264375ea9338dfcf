import type { SourceText } from '../../model/origin.ts';
import type { BuildContext } from '../builder.ts';
import { KeptByName } from './kept.ts';

class Sources extends KeptByName<{ readonly text: string; readonly source: SourceText }> {}

/**
 * The same object again for the same file with the same text, on which all that is worked out from it is kept.
 * Helm drops a byte order mark, and keeps CRLF.
 */
export function sourceAt({ files, caches }: BuildContext, path: string): SourceText | undefined {
  const file = files.files.get(path);
  if (!file) return undefined;
  const { name, text } = file;
  return caches.of(Sources).get(
    name,
    (known) => known.text === text,
    () => ({ text, source: { file: name, text: text.replace(/^\uFEFF/, ''), firstLine: 1 } }),
  ).source;
}
