import type { Context } from './context.ts';
import { redactInline } from './inline.ts';
import { openQuote, redactLines } from './lines.ts';
import { holdsSecret, isSwitch } from './names.ts';
import { insideQuotes } from './vault.ts';

/** Redacts the `KEY=value` lines of a generator's env file; for a secretGenerator, all of them. */
export function redactEnvFile(text: string, isSecret: boolean, context: Context): string {
  const { vault, file, answers } = context;
  // kustomize reads each further line of a quoted value or a PEM block as a key, but it is still a part of the secret.
  let closer: string | undefined;
  const redactLine = (line: string, index: number): string => {
    if (closer) {
      if (line.includes(closer)) closer = undefined;
      return vault.replace(line, false);
    }
    if (/^\s*#/.test(line)) return redactLines(line, vault, isSecret ? 'all' : 'none');
    const equals = line.indexOf('=');
    if (equals < 0) {
      const isName = /^[A-Z][A-Z_]*\d?$|^[A-Z\d]+_[A-Z\d_]+$/.test(line.trim()) || vault.defines(line.trim());
      if (isSecret && line.includes('-----BEGIN')) closer = '-----END';
      return isSecret && !isName && !context.buildNames.has(line.trim())
        ? vault.replace(line)
        : redactLines(line, vault);
    }
    const [head, value] = [line.slice(0, equals + 1), line.slice(equals + 1)];
    const name = head.slice(0, -1).trim();
    const isNamed = holdsSecret(name) || answers.isSecret(file, index + 1, value) === true;
    const isKey = /-----BEGIN [A-Z ]{0,32}PRIVATE/.test(value);
    if (!isSecret && !isKey && (!isNamed || isSwitch(value))) return head + redactInline(value, vault);
    const closing = value.includes('-----BEGIN') && !value.includes('-----END') ? '-----END' : openQuote(value);
    closer = closing && closesLater(index, closing) ? closing : undefined;
    return head + insideQuotes(value, (inner) => (isSecret ? vault.hide(inner) : vault.hideAroundReferences(inner)));
  };
  const lines = text.split('\n');
  // A password may simply begin with a quote; then the lines after it are variables of their own.
  const lastClosing = new Map(
    ['"', "'", '-----END'].map((mark) => [mark, lines.findLastIndex((line) => isClosing(line, mark))]),
  );
  const closesLater = (index: number, mark: string): boolean => (lastClosing.get(mark) ?? -1) > index;
  return lines.map(redactLine).join('\n');
}

const isClosing = (line: string, mark: string): boolean =>
  mark.length > 1 ? line.includes(mark) : line.trimEnd().endsWith(mark) && line.split(mark).length % 2 === 0;
