import { valueText } from '../../engine/model/value.ts';
import type { Container, Row } from '../../engine/report.ts';
import { caveatsOf, isMasked, quoted, titleOf, unknownLabels } from './caveats.ts';

interface Syntax {
  readonly names: RegExp;
  assign(name: string, value: string): string;
}

const comment = (text: string): string => `# ${text}`;
const oneLine = (text: string): string => quoted(text).slice(1, -1);

function linesOf(row: Row, syntax: Syntax): string[] {
  const value = valueText(row.value);
  const notes = [
    ...(isMasked(row) ? ['masked: this is not the real value'] : []),
    ...unknownLabels(row).map((label) => `unknown: ‹${oneLine(label)}› stands for what the inputs do not decide`),
    ...(row.mayBeOverriddenBy ?? []).map((source) => `${oneLine(source)} may override this`),
  ].map(comment);
  if (syntax.names.test(row.name) && !value.includes('\0')) return [...notes, syntax.assign(row.name, value)];
  return [...notes, comment(`cannot be written in this format: ${quoted(row.name)}=${quoted(value)}`)];
}

function write(container: Container, syntax: Syntax): string {
  const head = [oneLine(titleOf(container)), ...caveatsOf(container, oneLine)].map(comment);
  return `${head.concat(container.env.flatMap((row) => linesOf(row, syntax))).join('\n')}\n`;
}

/** For any POSIX shell. Nothing is special between single quotes. */
export const toShell = (container: Container): string =>
  write(container, {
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

export const toDotenv = (container: Container): string => write(container, { names: /^[\w.-]+$/, assign: dotenvLine });
