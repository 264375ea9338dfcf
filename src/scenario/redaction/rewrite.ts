import { countLines } from '../../engine/read/documents.ts';

/** Edits a literal block line by line, or gives undefined where the lines of the two texts do not pair up. */
function rewriteBlock(written: string, before: string, after: string): string | undefined {
  const [header = '', ...lines] = written.split('\n');
  const [oldLines, newLines] = [before.split('\n'), after.split('\n')];
  if (oldLines.length !== newLines.length || after.includes('\0')) return undefined;
  const body = lines.map((line, index) => {
    const [was = '', is = ''] = [oldLines[index], newLines[index]];
    return was === is ? line : line.slice(0, line.length - was.length) + is;
  });
  return [header.replace(/\s#.*/, ''), ...body].join('\n');
}

/** YAML for the text `after`, to stand in place of `written` (which means `before`) and take as many lines. */
export function rewriteScalar(written: string, before: string, after: string): string {
  const block = written.startsWith('|') ? rewriteBlock(written, before, after) : undefined;
  if (block !== undefined) return block;
  // Putting placeholders into a plain value leaves it plain.
  const staysPlain = written === before && !/[\n\0"]/.test(after);
  const staysSingle = written.startsWith("'") && /^[ -&(-~]*$/.test(after);
  const scalar = staysPlain ? after : staysSingle ? `'${after}'` : JSON.stringify(after);
  const breaks = countLines(written);
  if (breaks === 0) return scalar;
  // What follows on the last line, such as the rest of a flow map, has to stay indented.
  const indent = /^ */.exec(written.slice(written.lastIndexOf('\n') + 1))?.[0] ?? '';
  return scalar + '\n'.repeat(breaks) + indent;
}
