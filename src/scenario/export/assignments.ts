import { flatMap } from '../../engine/model/lists.ts';
import { valueText } from '../../engine/model/value.ts';
import { labelOf } from '../../engine/query/label.ts';
import type { Row } from '../../engine/report.ts';
import { quoted } from './quoting.ts';
import { caveatsOf, isMasked, type Table } from './table.ts';

interface Syntax {
  readonly names: RegExp;
  assign(name: string, value: string): string;
}

const comment = (text: string): string => `# ${text}`;
const oneLine = (text: string): string => quoted(text).slice(1, -1);

/** Why a row is no assignment. Sourcing a placeholder would overwrite the real variable, such as PATH. */
function obstacleTo(row: Row, syntax: Syntax): string | undefined {
  if (isMasked(row)) return 'masked';
  if (typeof row.value !== 'string') return 'unknown';
  return syntax.names.test(row.name) && !row.value.includes('\0') ? undefined : 'cannot be written in this format';
}

function linesOf(row: Row, syntax: Syntax): string[] {
  const value = valueText(row.value);
  const obstacle = obstacleTo(row, syntax);
  const name = syntax.names.test(row.name) ? row.name : quoted(row.name);
  if (obstacle) return [comment(`${obstacle}: ${name}=${quoted(value)}`)];
  const notes = (row.mayBeOverriddenBy ?? []).map((source) => comment(`${oneLine(source)} may override this`));
  return [...notes, syntax.assign(row.name, value)];
}

function write(table: Table, syntax: Syntax): string {
  const head = [oneLine(labelOf(table.container)), ...caveatsOf(table, oneLine)].map(comment);
  return `${head.concat(flatMap(table.rows, (row) => linesOf(row, syntax))).join('\n')}\n`;
}

/** For any POSIX shell. Nothing is special between single quotes. */
export const toShell = (table: Table): string =>
  write(table, {
    names: /^[A-Za-z_]\w*$/,
    assign: (name, value) => `export ${name}='${value.replaceAll("'", "'\\''")}'`,
  });

/** Readers of dotenv differ in their escapes, so a value gets the plainest form that can hold it. */
function dotenvValue(value: string): string {
  if (/^[\w./:@,+=-]*$/.test(value)) return value;
  if (!/['\r]|\\$/.test(value)) return `'${value}'`;
  return `"${value
    .replace(/[\\"$]/g, '\\$&')
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r')}"`;
}

function dotenvLine(name: string, value: string): string {
  const written = dotenvValue(value);
  const isDisputed = written.startsWith('"') && /[\\"$]/.test(value);
  const note = isDisputed ? `${comment('readers of dotenv differ on these escapes; they are Docker Compose’s')}\n` : '';
  return `${note}${name}=${written}`;
}

export const toDotenv = (table: Table): string => write(table, { names: /^[\w.-]+$/, assign: dotenvLine });
