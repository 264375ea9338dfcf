import type { Span } from '../model/origin.ts';
import { type Extra, type Hit, moved } from './hit.ts';
import { inlineHits } from './inline.ts';
import { isSentence, lineHits, looksLikeSecret, strayHits } from './lines.ts';
import type { Walk } from './walk.ts';

/** Comment lines that follow one another, or one comment at the end of a line. */
const COMMENTS = /#(?:(?<=^[ \t]*#).*(?:\n[ \t]*#.*)*|(?<=\S[ \t]+#).*)/gm;

/** The text with its values blanked out, so that each `#` that is left begins a comment. */
function withoutValues(text: string, { scalars }: Walk): string {
  let [result, done] = ['', 0];
  for (const { start, end, style } of scalars.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(done, style === 'block' ? text.indexOf('\n', start) : start);
    if (end <= from || !text.slice(from, end).includes('#')) continue;
    result += text.slice(done, from) + text.slice(from, end).replaceAll('#', '_');
    done = end;
  }
  return result + text.slice(done);
}

/** The secrets in a document's comments: old values, entries that are commented out, and notes beside a password. */
export function commentHits(text: string, walk: Walk, isSecret: boolean, extra: Extra | undefined): Hit[] {
  if (!text.includes('#')) return [];
  const blanked = withoutValues(text, walk);
  const hidden = walk.hits.filter(({ level }) => level !== 'doubtful');
  let byLine: readonly Hit[] | undefined;
  const isAtEnd = (span: Span, start: number): boolean =>
    /^(?:\s|#.*\n)*$/.test(blanked.slice(span.end, Math.min(start, span.end + 4096)));
  return Array.from(blanked.matchAll(COMMENTS)).flatMap(({ 0: comment, index: start }) => {
    const lineStart = text.lastIndexOf('\n', start) + 1;
    const isInSecret =
      isSecret ||
      walk.secrets.some((span) => start > (span.keyStart ?? span.start) && (start < span.end || isAtEnd(span, start)));
    const copies = extra?.({ name: '', text: comment, isValue: false, isComment: true }, start, start) ?? [];
    if (text.slice(lineStart, start).trim() !== '') {
      const body = comment.replace(/^#+\s*/, '');
      const isNote = (isInSecret || hidden.some(({ end }) => end > lineStart && end <= start)) && !isSentence(body);
      const isDirective = /^(?:notsecret|gitleaks:allow|pragma: .*|checkov:.*|\{"\$imagepolicy.*)$/.test(body);
      const own =
        isNote && !isDirective
          ? strayHits(comment, comment.length - body.length, comment.length, 'a comment beside a secret')
          : inlineHits(comment);
      return moved([...own, ...copies], start).map((hit) => ({ ...hit, form: undefined }));
    }
    const block = text.slice(lineStart, start + comment.length);
    const isStrict = isInSecret || looksLikeSecret(block.replace(/^([ \t]*)#+ ?/gm, '$1'));
    if (!isStrict) byLine ??= lineHits(text);
    const own = isStrict
      ? moved(lineHits(block, { isSecret: true }), lineStart)
      : (byLine ?? []).filter((hit) => hit.start >= start && hit.end <= start + comment.length);
    return [...own, ...moved(copies, start)].map((hit) => ({ ...hit, form: undefined }));
  });
}
