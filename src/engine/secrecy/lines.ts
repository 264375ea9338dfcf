import { looksSecret } from '../model/secret-names.ts';
import { isWords } from '../model/secret-values.ts';
import { type Extra, guessed, type Hit, hitIn, hitsAround, insideQuotes, moved, namedHits } from './hit.ts';
import { inlineHits } from './inline.ts';
import { isData, isKey, isSecretGenerator, isSecretKind, isStringData, SECRET_TYPE } from './look-alikes.ts';

interface Line {
  /** The width of its indentation, comment marks and list dashes. */
  readonly indent: number;
  readonly isItem: boolean;
  readonly isComment: boolean;
  readonly body: string;
  readonly key?: string;
  readonly value: string;
  /** Offsets in the whole text. */
  readonly start: number;
  readonly valueStart: number;
  readonly end: number;
}

export interface LineOptions {
  /** The text is known to belong to a Secret. */
  readonly isSecret?: boolean;
  readonly extra?: Extra;
}

const ENTRY = /^(?:export |["'])?([\w./-]{1,253})["']?(?: {0,8}:(?:[ \t]+|$)|["']:| {0,8}=(?!=*$))/;
/** The fields that end a secretGenerator. */
const KUSTOMIZATION_FIELD =
  /^(?:apiVersion|kind|metadata|resources|bases|components|crds|patches\w*|images|replicas|name(?:Prefix|Suffix)|common\w+|configMapGenerator|generator\w+|transformers|configurations|replacements|vars|helm\w+)$/;
const BLOCKS = /^(?:metadata|labels|annotations|literals|envs|files|options|items)$/;
const NO_VALUE = /^(?:[|>][-+\d]{0,2}|[-[\]{},"'\s]*)$/;

function linesOf(text: string): Line[] {
  let offset = 0;
  return text.split('\n').map((line) => {
    const lead = /^(?:[\s#]|- |\/\/ )*/.exec(line.slice(0, 512))?.[0] ?? '';
    const body = line.slice(lead.length).trimEnd();
    const [entry = '', key] = ENTRY.exec(body) ?? [];
    const start = offset + lead.length;
    offset += line.length + 1;
    const [isItem, isComment] = [lead.includes('-'), lead.includes('#')];
    const [valueStart, end] = [start + entry.length, start + body.length];
    return {
      indent: lead.length,
      isItem,
      isComment,
      body,
      key,
      value: body.slice(entry.length),
      start,
      valueStart,
      end,
    };
  });
}

const bare = (value: string): string => value.replace(/\s#.*|["',]/g, '').trim();
const firstWord = ({ body }: Line): string => /^["'{]{0,2}(\w*)/.exec(body)?.[1] ?? '';

/** Whether text that cannot be read is a Secret, or has one in it. */
export function looksLikeSecret(text: string): boolean {
  const words = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), (found) => found[1] ?? '');
  const keys = words(/(?:^[ \t-]{0,64}|[{,] ?)["']?(\w{3,12})["']?(?::|[ \t]*$)/gm);
  if (keys.some(isStringData) || /\btype["']?:? {0,4}["']?(?:Opaque|kubernetes\.io\/)/.test(text)) return true;
  const hasData = keys.some(isData) || /["' ]\/(?:data|stringData)\b/.test(text);
  const kinds = hasData
    ? /\b[kK]\w{2,4}["']?[:= ] {0,4}["']?(\w+)/g
    : /^[ \t]{0,2}["']?kind["']?[:= ] {0,4}["']?(\w+)/gm;
  return words(kinds).some(isSecretKind);
}

/** A comment that explains, as against one that notes a value. */
export const isSentence = (text: string): boolean =>
  /^(?:[A-Za-z_-]{1,24}[,.]? ){4,}[A-Za-z_-]{1,24}\.?$/.test(text.slice(0, 512)) &&
  / (?:the|to|is|for|with|of|and|in) /.test(text) &&
  isWords(text) &&
  !/pass|secret|token|key|pw/i.test(text);

/** The quote that a value opens and does not close. */
export function openQuote(value: string): string | undefined {
  const quote = /^\s*(["'])/.exec(value)?.[1];
  return quote && value.indexOf(quote) === value.lastIndexOf(quote) ? quote : undefined;
}

/** A line of a Secret that is not `key: value`. A name in capitals at its front may stay, and nothing else. */
export function strayHits(text: string, from: number, to: number, reason: string): Hit[] {
  const [head = '', name] = /^(?:export )?([A-Z][A-Z\d_]*)(?::\s*|\s+)(?=\S)/.exec(text.slice(from, to)) ?? [];
  const start = name && isKey(name) ? from + head.length : from;
  return hitIn(
    text,
    { ...guessed(reason, start > from ? name : undefined), form: 'name' },
    ...insideQuotes(text, start, to),
  );
}

function isStructure({ key, value, body }: Line, isInData: boolean): boolean {
  const word = bare(value);
  if (key === 'Source' || /^(?:apiVersion:? ?v1|kind:? ?Secret|metadata|literals|envs|files)$/.test(body)) return true;
  if (key === undefined) return isData(body) || isSecretGenerator(body);
  if (/^api/i.test(key) ? word === 'v1' : /^k\w{2,4}$/i.test(key) && isSecretKind(word)) return true;
  if (key === 'metadata' && /^\{ ?(?:name(?:space)?: [a-z\d.-]+(?:, )?){1,2} ?\}$/.test(value)) return true;
  if (isInData) return key === 'type' && SECRET_TYPE.test(word);
  if (/^(?:name|namespace|behavior|op|path|uid|resourceVersion|creationTimestamp)$|\.\w+\//.test(key))
    return /^[a-z\d.:/TZ-]*$/.test(word) || isWords(word);
  return /^(?:apiVersion|kind|type|immutable|disableNameSuffixHash)$/.test(key) && isWords(word);
}

/** The `name:` of the list item that holds this `value:` line. */
function nameBeside(lines: readonly Line[], index: number): string {
  const nameOf = (line: Line | undefined): string => (line?.key === 'name' ? bare(line.value) : '');
  const below = lines.slice(index + 1, index + 12).find((line) => line.key === 'name' || line.isItem);
  if (lines[index]?.isItem || lines[index - 1]?.body === '{') return nameOf(below);
  const above = lines.slice(Math.max(0, index - 4), index).findLast((line) => /^(?:name|path)$/.test(line.key ?? ''));
  // A patch of a variable by its position does not say whose value it is.
  if (above?.key === 'path') return /\/env\/\d+\/value/.test(above.value) ? 'secret' : bare(above.value);
  return nameOf(above ?? below);
}

/**
 * Finds secrets in text that has no syntax tree: broken YAML, comments, and configuration of any format. In what looks
 * like a Secret or its generator, all is secret that is not known to be structure.
 */
export function lineHits(text: string, { isSecret = false, extra }: LineOptions = {}): Hit[] {
  const lines = linesOf(text);
  const hits: (readonly Hit[])[] = [inlineHits(text)];
  let isInGenerator = /kind["']?:? *["']?SecretGenerator/.test(text);
  const isGeneratorObject = isInGenerator;
  let dataIndent: number | undefined;
  /** A secret value that the next lines may carry on. */
  let running: { indent: number; reason: string; quote?: string; continues: boolean; hasComments: boolean } | undefined;

  for (const [index, line] of lines.entries()) {
    const { indent, isComment, body, key, value, start, valueStart, end } = line;
    if (body === '') continue;
    const isDeeper = running && indent > running.indent && (running.hasComments || !isComment);
    if (running && (isDeeper || running.continues || (running.quote && key === undefined))) {
      const quote = running.quote && !body.includes(running.quote) ? running.quote : undefined;
      const closes = running.quote && body.endsWith(running.quote);
      running = { ...running, quote, continues: body.endsWith('\\') };
      if (!NO_VALUE.test(body))
        hits.push(hitIn(text, { ...guessed(running.reason), form: 'name' }, start, end - Number(!!closes)));
      continue;
    }
    running = undefined;
    const word = firstWord(line);
    if (indent <= 2 && !line.isItem && KUSTOMIZATION_FIELD.test(key ?? '')) isInGenerator = isGeneratorObject;
    if (isSecretGenerator(word) || /[{,] ?["']?secretGenerator/.test(body)) isInGenerator = true;
    // Literals that have lost their generator's line may be a Secret's.
    if (key === 'literals' && !/configMapGen/i.test(text)) isInGenerator = true;
    if (word === 'metadata' && indent <= (dataIndent ?? 0)) dataIndent = undefined;
    const opensData = isData(word) && NO_VALUE.test(body.slice(word.length).replace(/^["']{0,2}\w?["']?:/, ''));
    const isStrict = isSecret || isInGenerator;
    const inside = insideQuotes(text, valueStart, end);
    let reason = isInGenerator ? 'in what looks like a secretGenerator' : 'in what looks like a Secret';

    if (isStrict) {
      const isInData = dataIndent !== undefined;
      if (opensData) dataIndent ??= indent;
      if (NO_VALUE.test(body) || isStructure(line, isInData) || (isComment && isSentence(body))) continue;
      // A password in a comment may have a `:` or `=` in it, and then only looks like an entry.
      const isEntry =
        key !== undefined && isKey(key) && (!isComment || /^[A-Z\d_]+$/.test(key) || looksSecret(key) || value === '');
      if (!isEntry) hits.push(strayHits(text, start, end, reason));
      else if (!NO_VALUE.test(value)) hits.push(hitIn(text, guessed(reason, key), ...inside));
      if (isEntry && value === '' && (!isInData || opensData || BLOCKS.test(key))) continue;
      if (!isEntry && !openQuote(body)) continue;
    } else {
      const name = key === 'value' ? nameBeside(lines, index) : (key ?? '');
      if (extra) {
        const seen = { name, text: text.slice(...inside), isValue: key !== undefined && !isComment && key !== 'name' };
        hits.push(moved(extra(seen, start, end), inside[0]));
      }
      const isBlock =
        /^[|>][-+\d]{0,2}$|^["']$/.test(value) ||
        (value === '' && (key === 'value' || !/^[\w"'./-]+:(?: |$)/.test(lines[index + 1]?.body ?? '')));
      const isExplained = isComment && inside[0] === valueStart && /\w \w/.test(value) && isWords(value);
      if (isExplained || (!isBlock && NO_VALUE.test(value)) || /^(?:\$\(\w+ |["']?\$\(\w+ |`)/.test(value)) continue;
      const named = isBlock ? [] : namedHits(name, text, ...inside);
      hits.push(named);
      if (isBlock ? !looksSecret(name) || (isComment && value === '') : !named.some(({ level }) => level === 'guessed'))
        continue;
      reason = 'under a secret name';
    }
    const quote = openQuote(key === undefined ? body : value);
    running = {
      indent,
      reason,
      quote,
      continues: value.endsWith('\\'),
      hasComments: isComment || quote !== undefined || /^[|>]/.test(value),
    };
  }
  return hits.flat();
}

/** One ENV may set several variables on a line. Its older form has no `=`, and the value is the rest of the line. */
export function dockerfileHits(text: string, extra?: Extra): Hit[] {
  const hits = [inlineHits(text)];
  const settings =
    /^[ \t#]{0,64}ENV[ \t]+([\w.-]+)[ \t]+((?:.*\\\n)*.*)|(?<=\s)([\w.-]+)=("(?:[^"\\]|\\.)*"|'[^']*'|\S+)/dgim;
  for (const found of text.matchAll(settings)) {
    const [name, range] = [found[1] ?? found[3] ?? '', found.indices?.[2] ?? found.indices?.[4] ?? [0, 0]];
    const [from, to] = insideQuotes(text, ...range);
    const seen = { name, text: text.slice(from, to), isValue: true };
    for (const hit of [...namedHits(name, text, from, to), ...moved(extra?.(seen, from, to) ?? [], from)]) {
      // Each line keeps its backslash.
      for (const { 0: part, index } of hit.value.matchAll(/(?:[^\\\n]|\\(?!\n))+/g)) {
        const verdict = { ...hit, form: part.includes('$') ? ('name' as const) : undefined };
        hits.push(hitsAround(text, verdict, hit.start + index, hit.start + index + part.length));
      }
    }
  }
  return hits.flat();
}
