import type { Fix, TextEdit } from '../model/finding.ts';
import { HELM_ARGS } from '../model/helm-summary.ts';
import type { Files } from '../scenario.ts';

function applyEdits(text: string, edits: readonly TextEdit[]): string {
  // A byte order mark takes no column.
  const lineStarts = [text.startsWith('\uFEFF') ? 1 : 0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lineStarts.push(at + 1);
  const offsetOf = (line: number, column: number): number => (lineStarts[line - 1] ?? text.length) + column - 1;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.line - b.line || a.column - b.column)) {
    result += text.slice(copied, offsetOf(edit.line, edit.column)) + edit.text.replaceAll('\n', lineEnd);
    copied = offsetOf(edit.endLine, edit.endColumn);
  }
  return result + text.slice(copied);
}

/** The files after a finding's fix. All other text, and each file's line ends, stay as they are. */
export function applyFix(files: Files, { edits }: Fix): Files {
  return Object.fromEntries(
    Object.entries(files).map(([file, text]) => {
      const own = edits.filter((edit) => edit.file === file);
      return [file, own.length > 0 ? applyEdits(text, own) : text];
    }),
  );
}

/** The setting `helmArgs` after a finding's fix, or the same list where the fix edits no flag. */
export function applyFixToArgs(args: readonly string[], { edits }: Fix): readonly string[] {
  const own = edits.filter(({ file }) => file === HELM_ARGS);
  if (own.length === 0) return args;
  return args.map((text, index) =>
    applyEdits(
      text,
      own.flatMap((edit) => (edit.line === index + 1 ? { ...edit, line: 1, endLine: 1 } : [])),
    ),
  );
}
