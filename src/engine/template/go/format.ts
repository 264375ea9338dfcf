import { type Datum, type Int, int, piecesOf, type Str } from '../datum.ts';
import { unknownIn } from '../derive.ts';
import { append, type Piece, PieceIndex, piece } from '../traced-text.ts';
import { sortedEntries, toBinary } from './bytes.ts';
import { binaryParts, formatFloat } from './numbers.ts';
import { hex, quote, quoteCharacter } from './quote.ts';

/** One `%` directive of Go's fmt. */
interface Directive {
  readonly verb: string;
  readonly flags: string;
  readonly width?: number;
  readonly precision?: number;
}

const PLAIN: Directive = { verb: 'v', flags: '' };
const BASES: Readonly<Record<string, number>> = { v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 };
const PREFIXES: Readonly<Record<string, string>> = { b: '0b', o: '0', x: '0x', X: '0X' };
/** Go takes no larger width or precision. */
const MOST_WIDTH = 1e6;

function pad(text: string, { flags, width }: Directive, zero = flags.includes('0')): string {
  const room = width ? width - [...text].length : 0;
  if (room <= 0) return text;
  return flags.includes('-') ? text + ' '.repeat(room) : (zero ? '0' : ' ').repeat(room) + text;
}

function signOf(isNegative: boolean, { flags, verb }: Directive): string {
  return isNegative ? '-' : flags.includes('+') && verb !== 'v' ? '+' : flags.includes(' ') ? ' ' : '';
}

const zeroWidth = ({ flags, width = 0 }: Directive): number =>
  flags.includes('0') && !flags.includes('-') ? width : 0;

function formatInt(value: bigint, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  const isCharacter = value >= 0n && value <= 0x10ffffn && (value < 0xd800n || value > 0xdfffn);
  const character = String.fromCodePoint(isCharacter ? Number(value) : 0xfffd);
  if (verb === 'c') return pad(character, directive);
  if (verb === 'q') return pad(quoteCharacter(character, flags.includes('+')), directive);
  if (verb === 'U') {
    const code = BigInt.asUintN(64, value)
      .toString(16)
      .toUpperCase()
      .padStart(Math.max(4, precision ?? 0), '0');
    return pad(`U+${code}${flags.includes('#') ? ` '${character}'` : ''}`, directive, false);
  }
  const base = BASES[verb];
  if (!base) return undefined;
  if (precision === 0 && value === 0n) return pad('', directive, false);
  const sign = signOf(value < 0n, directive);
  const digits = (value < 0n ? -value : value)
    .toString(base)
    .padStart(precision ?? zeroWidth(directive) - sign.length, '0');
  const isPrefixed = flags.includes('#') && !(verb === 'o' && digits[0] === '0');
  const prefix = verb === 'O' ? '0o' : isPrefixed ? (PREFIXES[verb] ?? '') : '';
  return pad(sign + prefix + (verb === 'X' ? digits.toUpperCase() : digits), directive, false);
}

function hexFloat(size: number, precision: number | undefined): string {
  const parts = binaryParts(size);
  const dropped = BigInt(52 - 4 * Math.min(precision ?? 13, 13));
  const half = dropped > 0n ? (1n << (dropped - 1n)) - 1n + ((parts.mantissa >> dropped) & 1n) : 0n;
  const rounded = ((parts.mantissa + half) >> dropped) << dropped;
  const carry = rounded >> 53n;
  const digits = (rounded >> carry).toString(16).padStart(14, '0');
  const fraction = digits
    .slice(1)
    .replace(/0+$/, '')
    .padEnd(precision ?? 0, '0');
  const power = size === 0 ? 0 : parts.power + 52 + Number(carry);
  return `0x${digits[0]}${fraction && `.${fraction}`}p${power < 0 ? '-' : '+'}${String(Math.abs(power)).padStart(2, '0')}`;
}

function floatDigits(size: number, { verb, flags, precision }: Directive): string | undefined {
  const form = verb === 'v' ? 'g' : verb.toLowerCase();
  if (verb === 'b') {
    const { mantissa, power } = binaryParts(size);
    return `${mantissa}p${power < 0 ? '' : '+'}${power}`;
  }
  if (form === 'x') return hexFloat(size, precision);
  if (form !== 'e' && form !== 'f' && form !== 'g') return undefined;
  const text = formatFloat(size, form, precision ?? (form === 'g' ? undefined : 6));
  if (!flags.includes('#') || verb === 'v') return text;
  const [mantissa = '', power] = text.split('e');
  const zeros = form === 'g' ? (precision ?? 6) - (mantissa.replace(/^[0.]+|\./g, '').length || 1) : 0;
  return `${mantissa}${mantissa.includes('.') ? '' : '.'}${'0'.repeat(Math.max(0, zeros))}${power ? `e${power}` : ''}`;
}

function formatNumber(value: number, directive: Directive): string | undefined {
  const digits = floatDigits(Number.isFinite(value) ? Math.abs(value) : 0, directive);
  if (digits === undefined) return undefined;
  if (!Number.isFinite(value)) return pad(formatFloat(value), directive, false);
  const sign = signOf(value < 0 || Object.is(value, -0), directive);
  const cased = 'EGX'.includes(directive.verb) ? digits.toUpperCase() : digits;
  return pad(sign + cased.padStart(zeroWidth(directive) - sign.length, '0'), directive, false);
}

function formatString(whole: string, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  const isSharp = flags.includes('#');
  if (verb === 'x' || verb === 'X') {
    const bytes = Array.from(toBinary(whole).slice(0, precision), (byte) => hex(byte.charCodeAt(0), 2));
    const prefix = isSharp && whole ? '0x' : '';
    const text = prefix + bytes.join(flags.includes(' ') ? ` ${prefix}` : '');
    return pad(verb === 'X' ? text.toUpperCase() : text, directive);
  }
  const text = precision === undefined ? whole : [...whole].slice(0, precision).join('');
  if (verb === 's' || verb === 'v') return pad(isSharp && verb === 'v' ? quote(text) : text, directive);
  if (verb !== 'q') return undefined;
  const isRaw = isSharp && !/[`\ufeff\p{Cs}]|(?![\t\x80-\x9f])\p{Cc}/u.test(text);
  return pad(isRaw ? `\`${text}\`` : quote(text, flags.includes('+')), directive);
}

function formatCollection(datum: Datum, directive: Directive, depth: number): string {
  const isGo = directive.verb === 'v' && directive.flags.includes('#');
  const inner = (child: Datum): string => format(child, directive, depth + 1);
  let parts: string[] = [];
  if (datum.kind === 'list') parts = datum.value.map(inner);
  if (datum.kind === 'map') {
    const keyText = (key: string): string => formatString(key, directive) ?? `%!${directive.verb}(string=${key})`;
    parts = sortedEntries(datum.value).map(([key, child]) => `${keyText(key)}:${inner(child)}`);
  }
  if (datum.kind === 'struct') {
    const isNamed = directive.verb === 'v' && /[#+]/.test(directive.flags);
    parts = Array.from(datum.value.fields, ([name, child]) => (isNamed ? `${name}:` : '') + inner(child));
  }
  if (isGo) return `${datum.type.replace(/^\*/, '&')}{${parts.join(', ')}}`;
  if (datum.kind === 'struct') return `${datum.type[0] === '*' ? '&' : ''}{${parts.join(' ')}}`;
  return `${datum.kind === 'map' ? 'map' : ''}[${parts.join(' ')}]`;
}

export const byteItems = (bytes: Str): Int[] =>
  Array.from(toBinary(bytes.value), (byte) => int(byte.charCodeAt(0), 'uint8'));

function format(datum: Datum, directive: Directive, depth = 0): string {
  const { verb, flags } = directive;
  const isGo = verb === 'v' && flags.includes('#');
  if (verb === 'T') return pad(datum.kind === 'nil' ? '<nil>' : datum.type, directive);
  const own = !isGo && 'vsqxX'.includes(verb) ? datum.methods?.String?.call() : undefined;
  if (own) return format(own, directive, depth);
  let text: string | undefined;
  if (datum.kind === 'nil') {
    if (depth > 0) return isGo ? 'interface {}(nil)' : '<nil>';
    return verb === 'v' ? pad('<nil>', directive) : `%!${verb}(<nil>)`;
  }
  if (datum.kind === 'bool') text = verb === 'v' || verb === 't' ? pad(String(datum.value), directive) : undefined;
  else if (datum.kind === 'int') text = formatInt(datum.value, directive);
  else if (datum.kind === 'float') text = formatNumber(datum.value, directive);
  else if (datum.kind !== 'string') text = formatCollection(datum, directive, depth);
  else if (datum.type !== '[]uint8' || 'sqxX'.includes(verb)) text = formatString(datum.value, directive);
  else text = formatCollection({ ...datum, kind: 'list', value: byteItems(datum) }, directive, depth);
  return text ?? `%!${verb}(${datum.type}=${format(datum, { ...directive, verb: 'v' })})`;
}

/** `%v`. */
export function printed(datum: Datum): string {
  if (datum.type === 'string') return datum.value as string;
  if (datum.kind === 'float') return formatFloat(datum.value);
  return datum.kind === 'bool' || datum.type === 'int' ? String(datum.value) : format(datum, PLAIN);
}

/** The pieces of some text that was printed from one value. */
export function printedPieces(datum: Datum, text = printed(datum)): readonly Piece[] {
  if (datum.kind === 'string' && text === datum.value) return piecesOf(datum);
  const unknown = unknownIn(datum);
  return [piece(text, 'value', undefined, unknown === datum.unknown ? datum : { from: [datum], unknown })];
}

const DIRECTIVE = /%([-+# 0]*)(?:\[([^\]]*)\])?(\*|\d+)?(?:(\.)(?:\[([^\]]*)\])?(\*|\d+)?)?(?:\[([^\]]*)\])?(.)?/gsu;

/** For the usual pattern, which has a `%s` for each of some strings and no other directive. */
function withStrings(pattern: string, index: PieceIndex, args: readonly Datum[]): Piece[] | undefined {
  const pieces: Piece[] = [];
  let done = 0;
  for (const argument of args) {
    const at = pattern.indexOf('%', done);
    if (at < 0 || pattern[at + 1] !== 's' || argument.type !== 'string') return undefined;
    if (at > done) append(pieces, index.slice(done, at));
    append(pieces, printedPieces(argument));
    done = at + 2;
  }
  if (done < pattern.length || done === 0) append(pieces, index.slice(done, pattern.length));
  return pattern.includes('%', done) ? undefined : pieces;
}

/** `fmt.Sprintf`, with Go's notes on a wrong verb and on too few or too many arguments. */
export function sprintf(pattern: Str, args: readonly Datum[]): Piece[] {
  const index = new PieceIndex(piecesOf(pattern));
  return withStrings(pattern.value, index, args) ?? formatted(pattern, index, args);
}

function formatted(pattern: Str, index: PieceIndex, args: readonly Datum[]): Piece[] {
  const pieces: Piece[] = [];
  const add = (added: readonly Piece[]): void => append(pieces, added);
  const note = (text: string): void => add([piece(text, 'layout')]);
  let [done, next, isReordered] = [0, 0, false];
  for (const match of pattern.value.matchAll(DIRECTIVE)) {
    const [whole, flags = '', widthIndex, widthText, dot, precisionIndex, precisionText, verbIndex, verb] = match;
    if (match.index > done) add(index.slice(done, match.index));
    done = match.index + whole.length;
    let isBadIndex = widthIndex !== undefined && widthText !== '*' && (widthText ?? dot) !== undefined;
    const seek = (written: string | undefined): void => {
      if (written === undefined) return;
      isReordered = true;
      if (/^\d+$/.test(written) && Number(written) >= 1 && Number(written) <= args.length) next = Number(written) - 1;
      else isBadIndex = true;
    };
    const size = (written: string | undefined, fault: string): number | undefined => {
      if (written === undefined) return undefined;
      const given = written === '*' && next < args.length ? args[next++] : undefined;
      const value = Number(given?.kind === 'int' ? given.value : written);
      if (Math.abs(value) <= MOST_WIDTH) return value;
      note(`%!(${fault})`);
      return undefined;
    };
    seek(widthIndex);
    const width = size(widthText, 'BADWIDTH') ?? 0;
    seek(precisionIndex);
    const precision = dot && size(precisionText ?? '0', 'BADPREC');
    seek(verbIndex);
    const argument = args[next];
    if (verb === undefined) note('%!(NOVERB)');
    else if (verb === '%') note('%');
    else if (isBadIndex || !argument) note(`%!${verb}(${isBadIndex ? 'BADINDEX' : 'MISSING'})`);
    else {
      next += 1;
      const places = typeof precision === 'number' && precision >= 0 ? precision : undefined;
      const directive = { verb, flags: width < 0 ? `${flags}-` : flags, width: Math.abs(width), precision: places };
      add(
        printedPieces(argument, whole === '%s' && argument.type === 'string' ? undefined : format(argument, directive)),
      );
    }
  }
  if (done < pattern.value.length || done === 0) add(index.slice(done, pattern.value.length));
  if (!isReordered && next < args.length) {
    const extra = args.slice(next);
    const text = extra.map((each) => (each.kind === 'nil' ? '<nil>' : `${each.type}=${printed(each)}`)).join(', ');
    const unknown = extra.map(unknownIn).find(Boolean);
    add([piece(`%!(EXTRA ${text})`, 'value', undefined, { from: extra, unknown })]);
  }
  return pieces;
}
