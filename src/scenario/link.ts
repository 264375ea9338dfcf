import { deflateSync, FlateErrorCode, Inflate } from 'fflate';
import { LIMITS } from '../engine/limits.ts';
import type { Scenario } from '../engine/scenario.ts';
import { failure, type Opened, parseScenarioFile, SIZE_LIMIT_TEXT } from './file.ts';

/** Deflate expands by at most 1,032 times, so one step yields about 4 MB at the most. */
const INFLATE_STEP = 4096;

const CUT_OFF = failure(
  'cut-off',
  'This link is cut off: its end is missing. Chat and mail tools shorten long links, so ask for it again in a code block, or for a scenario file.',
);
const CORRUPT = failure('corrupt', 'This link is corrupt: some of its characters were changed. Ask for it again.');
const TOO_LARGE = failure('too-large', `This link is too large: it unpacks past the limit of ${SIZE_LIMIT_TEXT}.`);

/** The fragment, from `#v1=` on, that holds the scenario as it is. `prepareShare` redacts and pins one first. */
export function encodeLink(scenario: Scenario): string {
  const packed = deflateSync(new TextEncoder().encode(JSON.stringify(scenario)), { level: 9 });
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(''));
  return `#v1=${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** Hands each inflated piece to `take`, until that returns false. */
function inflate(packed: Uint8Array, take: (piece: Uint8Array) => boolean): void {
  let wanted = true;
  const stream = new Inflate((piece) => {
    wanted &&= take(piece);
  });
  for (let at = 0; wanted && at < packed.length; at += INFLATE_STEP) {
    stream.push(packed.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= packed.length);
  }
}

function unpack(digits: string): Opened {
  // A lone last digit holds no whole byte.
  const whole = digits.length % 4 === 1 ? digits.slice(0, -1) : digits;
  const binary = atob(whole.replaceAll('-', '+').replaceAll('_', '/'));
  const packed = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let json = '';
  try {
    // The first pass only counts, so a link that is too large never takes the memory that it asks for.
    let size = 0;
    inflate(packed, (piece) => {
      size += piece.length;
      return size <= LIMITS.inputSize;
    });
    if (size > LIMITS.inputSize) return TOO_LARGE;
    inflate(packed, (piece) => {
      json += decoder.decode(piece, { stream: true });
      return true;
    });
  } catch (error) {
    return (error as { code?: unknown }).code === FlateErrorCode.UnexpectedEOF ? CUT_OFF : CORRUPT;
  }
  const opened = parseScenarioFile(json);
  if (opened.ok || opened.kind !== 'corrupt') return opened;
  // A cut that falls between two deflate blocks leaves a stream that is sound as far as it goes.
  return json === '' || (json.startsWith('{"') && !json.trimEnd().endsWith('}')) ? CUT_OFF : CORRUPT;
}

/** Reads a link, or just its fragment. It never throws. */
export function decodeLink(link: string): Opened {
  // Mail wraps long lines, and some tools escape the `=`.
  const fragment = link
    .slice(link.indexOf('#') + 1)
    .replace(/\s|%20|%0A|%0D/gi, '')
    .replace(/%3D/gi, '=');
  const [head, version, digits = ''] = /^v(\d{1,6})=([\w-]*)/.exec(fragment) ?? [];
  if (head === undefined) return /^v\d*$/.test(fragment) ? CUT_OFF : CORRUPT;
  if (Number(version) > 1) {
    return failure('newer-format', `This link has format v${version}, which needs a newer whyenv than this one.`);
  }
  if (version !== '1') return CORRUPT;
  const opened = unpack(digits);
  // Punctuation from the sentence around a link is harmless; a stray character in its middle is not a cut.
  const continues = /[\w-]/.test(fragment.slice(head.length).replace(/%[0-9A-F]{2}/gi, ''));
  return opened === CUT_OFF && continues ? CORRUPT : opened;
}
