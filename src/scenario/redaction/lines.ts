import { redactInline } from './inline.ts';
import { holdsSecret, isSwitch } from './names.ts';
import { insideQuotes, type Vault } from './vault.ts';

/** `all`: the text belongs to a Secret. `values`: it stands beside a secret-looking variable. */
export type Suspicion = 'all' | 'values' | 'none';

interface Line {
  /** Indentation, comment marks and list dashes. */
  readonly lead: string;
  readonly body: string;
  readonly key?: string;
  /** All in front of `value`. */
  readonly head: string;
  readonly value: string;
}

const ENTRY = /^(?:export |["'])?([\w./-]{1,253})["']?(?: {0,8}:(?: +|$)|["']:| {0,8}=(?!=*$))/;
const STRUCTURE = /^(?:apiVersion|kind|name|namespace|type|behavior|op|path|Source)$/;
const SECRET_KIND = /kind["']?:? {0,8}["']?Secret(?:List|Generator)?\b|stringData|["' ]\/data\b/i;

function split(text: string): Line {
  const lead = /^(?:[\s#]|- |\/\/)*/.exec(text.slice(0, 512))?.[0] ?? '';
  const body = text.slice(lead.length);
  const [entry = '', key] = ENTRY.exec(body) ?? [];
  return { lead, body, key, head: lead + entry, value: body.slice(entry.length) };
}

const namesSecret = (line: Line | undefined): boolean =>
  line?.key === 'name' && holdsSecret(/[\w.-]+/.exec(line.value)?.[0] ?? '');

/** Whether the list item that holds this `value:` line has a secret-looking `name:`. */
function hasSecretName(lines: readonly Line[], index: number): boolean {
  if (lines[index]?.lead.includes('-') || lines[index - 1]?.body === '{') return namesSecret(lines[index + 1]);
  const above = lines.slice(Math.max(0, index - 4), index).findLast((line) => line.key === 'name');
  return above ? namesSecret(above) : namesSecret(lines[index + 1]);
}

/** A comment that explains, as against one that notes a value. */
const isSentence = (text: string): boolean =>
  /^(?:[A-Za-z_-]{1,24}[,.]? ){4,}[A-Za-z_-]{1,24}\.?$/.test(text.slice(0, 512)) &&
  / (?:the|to|is|for|with|of|and|in) /.test(text) &&
  !/pass|secret|token|key|pw/i.test(text);

/** The quote that a value opens and does not close. */
export function openQuote(value: string): string | undefined {
  const quote = /^\s*(["'])/.exec(value)?.[1];
  return quote && value.indexOf(quote) === value.lastIndexOf(quote) ? quote : undefined;
}

/**
 * Redacts text that has no syntax tree: broken YAML, comments, and configuration files of any format. It goes by
 * indentation and names alone, and where it is in doubt it redacts.
 */
export function redactLines(text: string, vault: Vault, suspicion: Suspicion = 'none'): string {
  const lines = text.split('\n').map(split);
  const isSecret = suspicion === 'all' || SECRET_KIND.test(text);
  let generatorIndent: number | undefined;
  let dataIndent: number | undefined;
  let running: { indent: number; quote?: string; continues: boolean } | undefined;

  const redactLine = (line: Line, index: number): string => {
    const { lead, body, key, head, value } = line;
    if (body === '') return lead;
    const indent = lead.length;
    if (running && (indent > running.indent || running.continues || (running.quote && key === undefined))) {
      const quote = running.quote && !body.includes(running.quote) ? running.quote : undefined;
      running = { indent: running.indent, quote, continues: body.endsWith('\\') };
      return lead + vault.replace(body, false);
    }
    running = undefined;
    if (key !== undefined && indent <= (dataIndent ?? -1)) dataIndent = undefined;
    if (key !== undefined && indent <= (generatorIndent ?? -1)) generatorIndent = undefined;
    const isData = dataIndent !== undefined;
    if (/^["']?secretGenerator\b/.test(body)) generatorIndent = indent;
    if (!isData && (key === 'data' || key === 'stringData')) dataIndent = indent;

    const isPlainField = !isData && STRUCTURE.test(key ?? '') && /^["']?[\w./-]*["']?,?\s*$/.test(value);
    const isStrict = (isSecret || generatorIndent !== undefined) && !isPlainField;
    const isNamed =
      key === 'value'
        ? suspicion === 'values' || hasSecretName(lines, index)
        : key !== undefined && holdsSecret(key) && !isSwitch(value);
    const above = lines[index - 1]?.body.replace(/["',]/g, '') ?? '';
    const followsFlag = /^--?[\w-]+$/.test(above) && holdsSecret(above) && !body.startsWith('-');
    if (followsFlag) return lead + vault.replace(body);
    if (!isNamed && (!isStrict || (lead.includes('#') && isSentence(body)))) return lead + body;

    const opensMap = value.trim() === '' && !(isStrict && isData) && lines[index + 1]?.key !== undefined;
    if (key !== undefined && !opensMap && !/^(?:data|stringData|literals|envs|files)$/.test(value ? '' : key)) {
      running = { indent, quote: openQuote(value), continues: value.endsWith('\\') };
    }
    if (/^(?:[|>][-+\d]{0,2}|[[\]{},]*)\s*$/.test(value)) return lead + body;
    // A password in a comment may have a `:` or `=` in it, and then only looks like an entry.
    const isNote =
      isStrict &&
      lead.includes('#') &&
      !isNamed &&
      !/^(?:[A-Z][A-Z\d_]*|data|stringData|metadata|literals|envs|files)$/.test(key ?? '');
    if (key === undefined || isNote) return lead + vault.replace(body, false);
    return head + insideQuotes(value, (inner) => (isNamed ? vault.hideAroundReferences(inner) : vault.replace(inner)));
  };
  return redactInline(lines.map(redactLine).join('\n'), vault);
}

/** One ENV may set several variables on a line, so each value is redacted by itself. */
export function redactDockerfile(text: string, vault: Vault): string {
  let continues = false;
  const lines = text.split('\n').map((line) => {
    // The older form has no `=`, and its value is the rest of the line.
    const [head = '', name = ''] = /^[\s#]{0,64}ENV\s{1,64}([\w.-]+)\s+/i.exec(line) ?? [];
    if (!continues && !holdsSecret(name)) return line;
    continues = line.endsWith('\\');
    const value = line.slice(head.length, continues ? -1 : undefined);
    return head + insideQuotes(value, (inner) => vault.hideAroundReferences(inner)) + (continues ? '\\' : '');
  });
  return redactInline(lines.join('\n'), vault);
}
