import { encodeBase64 } from '../model/base64.ts';
import type { Fix, TextEdit } from '../model/finding.ts';
import type { Scalar } from '../model/node.ts';
import { fixOf, replaceText, writtenText } from './edits.ts';

/** The shorter encoding is the front of the longer one and padding, so the edit holds no part of the secret. */
function shortenEncoding(node: Scalar, text: string): TextEdit | undefined {
  const encoded = encodeBase64(text);
  const offset = writtenText(node).indexOf(encoded);
  if (offset < 0) return undefined;
  const shorter = encodeBase64(text.replace(/\r?\n$/, ''));
  const kept = shorter.replace(/=+$/, '').length;
  const start = node.start + offset;
  return replaceText({ ...node, start: start + kept, end: start + encoded.length }, shorter.slice(kept));
}

function dropFromText(node: Scalar): TextEdit | undefined {
  const written = writtenText(node);
  const header = node.style === 'block' ? /^[|>]\+?(?=\d?[ \n])/.exec(written)?.[0] : undefined;
  if (header) return replaceText({ ...node, start: node.start + 1, end: node.start + header.length }, '-');
  const escaped = written.startsWith('"') ? /(?:\\r)?\\n"$/.exec(written)?.[0] : undefined;
  return escaped ? replaceText({ ...node, start: node.end - escaped.length, end: node.end - 1 }, '') : undefined;
}

/** Takes the final newline out of the text that gives a value. `text` is that value. */
export const stripNewline = (node: Scalar, isEncoded: boolean, text: string): Fix | undefined =>
  fixOf('Strip the newline', isEncoded ? shortenEncoding(node, text) : dropFromText(node));
