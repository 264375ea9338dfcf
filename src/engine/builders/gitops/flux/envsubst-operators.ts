import { matchingPrefixes } from '../glob.ts';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

const reversed = (text: string): string => [...text].reverse().join('');

/** `which` is 0 for the shortest match and -1 for the longest. */
function withoutPrefix(value: string, pattern: string, which: number): string {
  const lengths = matchingPrefixes(pattern, value).filter((length) => length > 0);
  return value.slice(lengths.at(which) ?? 0);
}

/** Flux turns the pattern round too, character by character, so a `[a-z]` in it matches nothing. */
const withoutSuffix = (value: string, pattern: string, which: number): string =>
  reversed(withoutPrefix(reversed(value), reversed(pattern), which));

/** Counts bytes. An operand that is no whole number leaves the value as it is. */
function substring(value: string, operands: readonly string[]): string | undefined {
  if (!operands.every((operand) => /^[-+]?\d+$/.test(operand))) return value;
  const bytes = encoder.encode(value);
  const [offset = 0, length = bytes.length] = operands.map(Number);
  const start = offset < 0 ? Math.max(0, bytes.length + offset) : offset;
  if (length < 0 && start + length < bytes.length) return undefined;
  return decoder.decode(bytes.subarray(start, start + length));
}

/** What `${NAME<operator>…}` gives, for all but the default operators. Undefined where Flux's controller panics. */
export function applyOperator(operator: string, value: string, operands: readonly string[]): string | undefined {
  const [pattern = '', replacement] = operands;
  const replace = (): string => replacement ?? '';
  switch (operator) {
    case 'length':
      return String(encoder.encode(value).length);
    case ',':
      return value.replace(/^./u, (first) => first.toLowerCase());
    case ',,':
      return value.toLowerCase();
    case '^':
      return value.replace(/^./u, (first) => first.toUpperCase());
    case '^^':
      return value.toUpperCase();
    case '#':
    case '##':
      return withoutPrefix(value, pattern, 1 - operator.length);
    case '%':
    case '%%':
      return withoutSuffix(value, pattern, 1 - operator.length);
    case ':':
      return substring(value, operands);
    case '/':
      return value.replace(pattern, replace);
    case '//':
      return value.replaceAll(pattern, replace);
    case '/#':
      return replacement !== undefined && value.startsWith(pattern) ? value.replace(pattern, replace) : value;
    case '/%':
      if (replacement === undefined || !value.endsWith(pattern)) return value;
      return value.slice(0, value.length - pattern.length) + replacement;
    default:
      return value;
  }
}
