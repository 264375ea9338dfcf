import { isAlias, isMap, isScalar, type ParsedNode } from 'yaml';
import type { SourceText } from '../model/origin.ts';
import type { Problem } from './document.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what kubectl refuses
const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;
const LEADING_TAB = /\t(?<=^(?:[ -]*-)?\t)/gm;
/** Most documents have none of the characters that the checks below are about, and skip the walk. */
const WORTH_A_WALK = /[?\t\\&\x85\u2028\u2029]|[\s,[{]:\S|\s\/[/*]/;

function scalarFault(written: string, type: string | undefined, isInFlow: boolean): string | undefined {
  if (type === 'QUOTE_DOUBLE') {
    const hasOddEscape = written.includes('\\') && /\\(?:\/|u[dD][89a-fA-F])/.test(written.replaceAll('\\\\', ''));
    return hasOddEscape
      ? 'kubectl’s YAML knows neither the escape \\/ nor \\u surrogate pairs. Write the character itself.'
      : undefined;
  }
  if (type !== 'PLAIN') return undefined;
  if (isInFlow && /^:|.\?/s.test(written))
    return 'Inside [ ] or { }, kubectl needs quotes round a text that has a ? or begins with a colon.';
  return /[\x85\u2028\u2029]./.test(written)
    ? 'kubectl reads an invisible character in this text as a line break.'
    : undefined;
}

/** What YAML 1.2 allows and kubectl's older parser does not. */
export function kubectlRefusal(source: SourceText, contents: ParsedNode): Problem | undefined {
  const { text } = source;
  const problem = (start: number, end: number, sentence: string): Problem => ({
    kind: 'syntax',
    text: sentence,
    source,
    start,
    end,
  });
  const control = text.search(CONTROL);
  if (control >= 0)
    return problem(
      control,
      control + 1,
      'Control characters are not allowed; in double quotes, write an escape such as \\e.',
    );
  if (!WORTH_A_WALK.test(text)) return undefined;
  const tabs = text.includes('\t') ? Array.from(text.matchAll(LEADING_TAB), ({ index }) => index) : [];
  let nextTab = 0;
  const walk = (node: ParsedNode | null, isInFlow: boolean): Problem | undefined => {
    if (!node || isAlias(node)) return undefined;
    const [start, end] = node.range;
    if (node.anchor && !/^[-\w]+$/.test(node.anchor))
      return problem(start, end, 'For kubectl, an anchor’s name has only letters, digits, - and _.');
    const isText = isScalar(node) && node.type !== 'PLAIN';
    if (isText || (!isScalar(node) && node.flow)) {
      // Tabs inside quotes, brackets and blocks are harmless.
      while ((tabs[nextTab] ?? end) < end && (tabs[nextTab] ?? 0) > start) nextTab += 1;
    }
    if (isScalar(node)) {
      const fault = scalarFault(text.slice(start, end), node.type, isInFlow);
      return fault ? problem(start, end, fault) : undefined;
    }
    const longKey =
      isMap(node) &&
      node.flow &&
      node.items.find(({ key }) => text.slice(key.range[0], key.range[1]).includes('\n'))?.key;
    if (longKey)
      return problem(longKey.range[0], longKey.range[1], 'A key must stand on one line, and JSON has no comments.');
    for (const child of isMap(node) ? node.items.flatMap(({ key, value }) => [key, value]) : node.items) {
      const found = walk(child as ParsedNode | null, isInFlow || node.flow === true);
      if (found) return found;
    }
    return undefined;
  };
  const found = walk(contents, false);
  const tab = tabs[nextTab];
  return (
    found ??
    (tab === undefined ? undefined : problem(tab, tab + 1, 'kubectl allows no tab here, even on an empty line.'))
  );
}
