import { type Extra, type Hit, hitIn, hitsAround, insideQuotes, moved, namedHits, type Verdict } from './hit.ts';
import { inlineHits } from './inline.ts';
import { lineHits, openQuote, strayHits } from './lines.ts';
import { isKey } from './look-alikes.ts';

const isClosing = (line: string, mark: string): boolean =>
  mark.length > 1 ? line.includes(mark) : line.trimEnd().endsWith(mark) && line.split(mark).length % 2 === 0;

/** The secrets of `KEY=value`, where `secret` says why all values are. It gives nothing for any other text. */
export function entryHits(text: string, secret: Verdict | undefined): readonly Hit[] | undefined {
  const [head, name = ''] = /^\s*(?:export )?([\w./-]+) *=/.exec(text) ?? [];
  if (head === undefined || (secret && !isKey(name))) return undefined;
  // Base64 ends in `=`, so a line of it looks like a name without a value.
  if (secret && /^=*$/.test(text.slice(head.length)) && /[a-z]/.test(name) && /[A-Z]/.test(name)) return undefined;
  const inside = insideQuotes(text, head.length);
  return secret ? hitsAround(text, { ...secret, name }, ...inside) : namedHits(name, text, ...inside);
}

/** The secrets in the `KEY=value` lines of an env file. Where `secret` is given, all values are. */
export function envFileHits(text: string, secret: Verdict | undefined, extra?: Extra): Hit[] {
  const lines = text.split('\n');
  // A password may simply begin with a quote; then the lines after it are variables of their own.
  const lastClosing = new Map(
    ['"', "'", '-----END'].map((mark) => [mark, lines.findLastIndex((line) => isClosing(line, mark))]),
  );
  // kustomize reads each further line of a quoted value or a PEM block as a key, but it is still a part of the secret.
  let open: { closer: string; verdict: Verdict } | undefined;
  let offset = 0;

  const hitsOf = (line: string, index: number): readonly Hit[] => {
    if (open) {
      const { closer, verdict } = open;
      if (line.includes(closer)) open = undefined;
      return hitIn(line, { ...verdict, form: 'name' });
    }
    if (/^\s*(?:#|$)/.test(line)) return lineHits(line, { isSecret: secret !== undefined });
    const entry = entryHits(line, secret);
    const [name = '', value = ''] = line.split(/=(.*)/s);
    const start = name.length + 1;
    const more = entry && extra?.({ name: name.trim(), text: value, isValue: true }, offset, offset + line.length);
    const isBareKey = /^\s*[A-Z][A-Z\d_]*\s*$/.test(line) && isKey(line.trim());
    const indent = line.length - line.trimStart().length;
    const stray = (): Hit[] =>
      secret && !isBareKey ? strayHits(line, indent, line.length, secret.reason) : lineHits(line, { extra });
    const hits = entry ? [...entry, ...moved([...inlineHits(value), ...(more ?? [])], start)] : stray();
    const isPem = /-----BEGIN [A-Z ]{0,32}PRIVATE/.test(line) || (secret && line.includes('-----BEGIN'));
    const closer = isPem && !line.includes('-----END') ? '-----END' : openQuote(value);
    const verdict = hits[0] ?? { level: 'guessed', reason: 'a private key' };
    const isHidden = isPem || hits.some(({ level }) => level !== 'doubtful');
    if (closer && isHidden && (lastClosing.get(closer) ?? -1) > index) open = { closer, verdict };
    return hits;
  };
  return lines.flatMap((line, index) => {
    const hits = moved(hitsOf(line, index), offset);
    offset += line.length + 1;
    return hits;
  });
}
