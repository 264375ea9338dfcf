import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { styleText } from 'node:util';
import { UsageError } from '../usage.ts';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan' | 'magenta';

export interface Styled {
  readonly text: string;
  readonly style: Style;
}

export type Piece = string | Styled;

/** Text that is printed as it is: JSON and exports, which do their own escaping. */
export interface Verbatim {
  readonly verbatim: string;
}

/** One line. Every piece is escaped when it is printed, so no name or value can steer the terminal. */
export type Line = string | readonly Piece[] | Verbatim;

export interface Outcome {
  readonly lines: Iterable<Line>;
  /** For standard error. */
  readonly errors?: Iterable<Line>;
  /** Exits 1. */
  readonly failed?: boolean;
  /** That of a program which the command ran. */
  readonly exitCode?: number;
}

export const styled = (style: Style, text: string): Styled => ({ style, text });

/** Controls, line separators, and characters such as those that reverse the direction of text. */
export const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
/** Far quicker to look for. All but ASCII and the signs of whyenv's own text. */
const UNUSUAL = /[^ -~‹›’•]/;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
const CHUNK = 64 * 1024;

/** The escapes are those of JSON. */
export const escaped = (text: string): string =>
  !UNUSUAL.test(text)
    ? text
    : text.replace(
        UNPRINTABLE,
        (found) =>
          SHORT_ESCAPES[found] ??
          found.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
      );

/** Some pieces without their styles, and not yet escaped. */
export function textOf(pieces: readonly Piece[]): string {
  let text = '';
  for (const piece of pieces) text += typeof piece === 'string' ? piece : piece.text;
  return text;
}

function hasColour({ isTTY }: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : isTTY && TERM !== 'dumb';
}

function* chunksOf(lines: Iterable<Line>, stream: NodeJS.WriteStream): Generator<string> {
  const isColoured = hasColour(stream);
  const draw = (piece: Piece): string => {
    if (typeof piece === 'string') return escaped(piece);
    const text = escaped(piece.text);
    return text && styleText(piece.style, text, { validateStream: false });
  };
  const drawAll = (pieces: readonly Piece[]): string =>
    isColoured ? pieces.map(draw).join('') : escaped(textOf(pieces));
  let chunk = '';
  for (const line of lines) {
    if (typeof line === 'string') chunk += `${escaped(line)}\n`;
    else chunk += 'verbatim' in line ? line.verbatim : `${drawAll(line).trimEnd()}\n`;
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

// A failed write also reaches `print`, which decides whether it matters.
process.stdout.on('error', () => {});
process.stderr.on('error', () => {});

/** Writes to standard output as fast as its reader takes it, and stops quietly when the reader is gone. */
export async function print(lines: Iterable<Line>): Promise<void> {
  try {
    await pipeline(Readable.from(chunksOf(lines, process.stdout)), process.stdout, { end: false });
    await new Promise<void>((resolve, reject) =>
      process.stdout.write('', (error) => (error ? reject(error) : resolve())),
    );
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (code === 'EPIPE' || code === 'ECONNRESET') return;
    throw syscall === 'write' ? new UsageError(`Cannot write the output: ${message}`) : error;
  }
}

export function printErrors(lines: Iterable<Line>): void {
  for (const chunk of chunksOf(lines, process.stderr)) process.stderr.write(chunk);
}

/** Says something on standard error. */
export const tell = (message: string): void => void process.stderr.write(`whyenv: ${escaped(message)}\n`);
