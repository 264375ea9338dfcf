/** One key of an env file. Offsets count in the text without its byte order mark and with LF line ends. */
export interface EnvEntry {
  readonly key: string;
  /** Undefined where the line has no `=`. */
  readonly value: string | undefined;
  /** From 1. */
  readonly line: number;
  /** Where the key begins. */
  readonly start: number;
  readonly valueStart: number;
  readonly end: number;
}

export interface EnvFile {
  readonly entries: readonly EnvEntry[];
  /** The offset of a line that is too long for kustomize, which ignores it and all that follows. */
  readonly cutAt?: number;
}

/** Go's line scanner holds this many bytes, the line break included. */
const SCANNER_BYTES = 64 * 1024;

const isTooLong = (line: string): boolean =>
  line.length * 3 >= SCANNER_BYTES && new TextEncoder().encode(line.slice(0, SCANNER_BYTES)).length >= SCANNER_BYTES;

/** Reads a generator's env file as kustomize does. It is no shell: quotes, `export` and ` # text` are all kept. */
export function parseEnvFile(text: string): EnvFile {
  const entries: EnvEntry[] = [];
  let offset = 0;
  for (const [index, raw] of text.split('\n').entries()) {
    if (isTooLong(raw)) return { entries, cutAt: offset };
    const line = raw.slice(Number(index === 0 && raw.startsWith('\uFEFF')), raw.endsWith('\r') ? -1 : undefined);
    const indent = line.search(/\P{White_Space}/u);
    const end = offset + line.length;
    if (indent >= 0 && line[indent] !== '#' && line[indent] !== '=') {
      const equals = line.indexOf('=');
      const [key, value] = equals < 0 ? [line.slice(indent)] : [line.slice(indent, equals), line.slice(equals + 1)];
      entries.push({
        key,
        value,
        line: index + 1,
        start: offset + indent,
        valueStart: end - (value?.length ?? 0),
        end,
      });
    }
    offset = end + 1;
  }
  return { entries };
}
