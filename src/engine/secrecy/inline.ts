import { flat, flatMap } from '../model/lists.ts';
import { kindOfName, SECRET_HINT } from '../model/secret-names.ts';
import { isWords } from '../model/secret-values.ts';
import { ANY_PROGRAM, commandHits, commandsIn } from './commands.ts';
import { guessed, type Hit, hitIn, hitsAround, insideQuotes, moved, NO_HITS, namedHits } from './hit.ts';
import { SECRETLINT_FORMS } from './token-forms.generated.ts';

/** Vendors that secretlint 10 lacks, and looser forms of some that it has. */
const MORE_FORMS = [
  /(?<![\w-])(?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt)-|xox[abeprs]-|[sr]k_(?:live|test)_|whsec_|sk-(?:ant|proj)-|AIza|GOCSPX-|ya29\.|hv[sbr]\.|do[opr]_v1_|dckr_pat_|pypi-AgE|gl(?:sa|c)_|sq0(?:atp|csp)-|dp\.(?:st|pt)\.|tskey-|NRAK-|ATATT3|AGE-SECRET-KEY-1|eyJ[\w-]{8,512}\.eyJ)[\w.-]{16,}/,
  /\b(?:hf_[A-Za-z\d]{30,}|sk-[A-Za-z\d]{32,}|(?:dapi|key-|SK)[a-f\d]{32}\b|\d{8,10}:AA[\w-]{33})/,
  /(?<![\w-])(?:gsk_|xai-|pplx-|r8_|sbp_|pscale_(?:tkn|pw)_|PMAK-|pul-|sntry[su]_|rubygems_|AKCp|figd_|ntn_|nvapi-|sk-or-v1-|xkeysib-|sq[uap]_|EAA[A-Za-z\d]{50})[A-Za-z\d]{20}[\w=-]*/,
  /\b(?:[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}|[\w~.]{3}\dQ~[\w~.-]{31,34}|[a-f\d]{32}-us\d\d?\b)/,
  // The header of a private key in base64, as a kubeconfig has it.
  /LS0tLS1CRUdJTiB(?:SU0EgUFJJVkFURS|QUklWQVRF|FQyBQUklWQVRF|PUEVOU1NIIFBSSVZBVEU)[\w+/=]{20,}/,
  /\$(?:2[aby]|apr1|argon2id?|[56])\$[\w$./+=,]{20,}/,
];
const TOKEN_FORMS = new RegExp([...MORE_FORMS, ...SECRETLINT_FORMS].map(({ source }) => source).join('|'), 'g');

/** In each, the first group is the secret. Every repetition is bounded, or ends the match. */
const PLACES: readonly (readonly [RegExp, string])[] = [
  [/:\/\/[^\s:/]{0,128}:(?!\d{1,5}[/,]|\/)(\S{1,256}?)@(?=[^\s@/,"']{0,256}(?:[\s/,"']|$))/dg, 'a password in a URL'],
  [/:\/\/([\w-]{20,256})@/dg, 'a token in a URL'],
  [/[?&;](?:sig|X-Amz-Signature)=([\w%+/=-]{16,})/dg, 'a token in a URL'],
  [
    /(?:hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|office\.com\/webhookb2\/|hc-ping\.com\/|telegram\.org\/bot)([\w/@:-]{8,})/dg,
    'a token in a URL',
  ],
  [/(?<![^\s="'])[\w.-]{1,64}:(\S{1,256})@(?:tcp|unix)\(/dg, 'a password in a connection string'],
  [/jdbc:oracle:\w{1,8}:\w{1,64}\/([^\s@]{1,256})@/dg, 'a password in a connection string'],
  [/^[\w.*-]{1,253}:(?:\d{4,5}|\*):[\w*-]{1,64}:[\w*-]{1,64}:(\S+)$/dgm, 'a password in a .pgpass line'],
  [/\b(?:Bearer|Basic) (?![A-Za-z][a-z]{1,20}\b)([\w.~+/=-]{8,})/dg, 'an HTTP credential'],
  [
    /Authorization["']?[:= ] {0,8}["']?(?:Bearer|Basic|Token|ApiKey) ([\w.~+/=:-]{4,})(?=\\?["']|$)/dgim,
    'an HTTP credential',
  ],
  [
    /\b(?:IDENTIFIED(?: WITH \w{1,64})? BY(?: PASSWORD)?|PASSWORD(?: FOR \S{1,128} ?=)?)[\s(]{1,32}(?:\\?["']|\$\$)([^"'\n]{1,256}?)(?:\\?["']|\$\$)/dgi,
    'a password in SQL',
  ],
  [/\bIDENTIFIED BY (?!PASSWORD)([^\s"'\\;]{1,256})/dg, 'a password in SQL'],
  [/\buser \S{1,64} identified by (?!password)([^\s"'\\;]{1,256})/dg, 'a password in SQL'],
  [
    /\b(?:new PDO|mysqli?_p?connect|new mysqli|getConnection) ?\((?:[^,\n]{1,256}, {0,4}){2}["']([^"'\n]{1,256})/dg,
    'a password in a call',
  ],
  [/(?<=;) ?(?:password|pwd)=\{([^{}\n]{1,256})\}/dgi, 'a password in a connection string'],
  [
    /\b(?:auth-pass \S{1,64} |stats auth [^\s:]{1,64}:|insecure-password )(\S+)/dg,
    'a password in a configuration file',
  ],
  [/^"[\w.@-]{1,64}" "([^"\n]{1,256})"$/dgm, 'a password in a list of users'],
  [/\becho (?:-n )?["']?[\w.-]{1,64}:([^\s"'|]{1,256})["']? ?\| ?(?:sudo )?chpasswd/dg, 'a password in a command'],
  [/\becho (?:-n )?["']?([^\s"'|$]{1,256})["']? ?\|[^|;\n]{1,256}--password-stdin/dg, 'a password in a command'],
  [/^[ \t]{0,64}user \S{1,64} [^\n>]{0,256}>(\S+)/dgm, 'a password in an access list'],
  [/\blogin \S{1,64} password (\S+)/dg, 'a password in a .netrc line'],
];

/** In each, the first group is a name, and the second the value that it is given. */
const PAIRS = [
  // A script may put its flags together in a string.
  /["'] {1,4}(--[\w.-]{1,64}) ([^\s"'$-][^\s"';]{0,256})/dg,
  /<([\w.:-]{1,128})(?: [^<>]{0,256})?>(?:<!\[CDATA\[)?([^<]{1,4096}?)(?:\]\]>)?<\//dg,
  /(?:name|key)=["']([\w.-]{1,128})["'](?: {1,8}value=["']|>)([^"'<]{1,4096})/dgi,
  /<(?:name|key)>([\w.-]{1,128})<\/\w{3,4}>\s{0,64}<(?:value|string)>([^<]{1,4096})/dg,
  /\( ?["']([\w.-]{1,128})["'],\s{0,32}["']((?:[^"'\\\n]|\\.){1,4096})/dg,
  /value=(?="[^"<]{1,4096}" {1,8}(?:name|key)="([\w.-]{1,128})")"([^"<]{1,4096})/dg,
  /\{([\w.]{1,128}), {0,8}(?:<<)?"([^"\n]{1,512})"/dg,
  /([\w.]{1,128}) = (?:"""|'''|`(?!\w+ ))([^\n]{1,512}?)(?:"""|'''|`)/dg,
  /(\w{1,128}): ?(?:str|[sS]tring) = ("[^"\n]{1,512}"|'[^'\n]{1,512}')/dg,
  /^[ \t]{0,64}(?:\w{1,16}_header )?([\w.-]{1,128})[ \t]{1,64}(?:: )?("[^"\n]{1,512}"|[^\s=:"]\S{0,512}?);?(?:[ \t]{1,64}(?:#.*)?)?$/dgm,
];

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,32}PRIVATE KEY[A-Z ]{0,8}-----/g;
const ASSIGNMENT = /(?<![\w.-])([\w.-]{1,128})(?:\\?["']\]?)?( {0,16}(?:=>|:?=(?!=)) {0,4}|(?<=["']): {0,4}|: {1,4})/g;
const NAME_THEN_VALUE = /name\\?["']?: {0,4}\\?["']?([\w.-]{1,128})\\?["']?, {0,4}\\?["']?value\\?["']?(:) {0,4}/g;

const NO_MATCHES: readonly RegExpExecArray[] = [];

/** `matchAll` copies its pattern, which costs far more than a search that finds nothing. */
const matchesOf = (text: string, pattern: RegExp): Iterable<RegExpExecArray> =>
  text.search(pattern) < 0 ? NO_MATCHES : text.matchAll(pattern);

function quotedAt(text: string, start: number, quote: string): [number, number] {
  let end = start;
  while (end < text.length && text[end] !== '\n' && !text.startsWith(quote, end)) end += text[end] === '\\' ? 2 : 1;
  return [start, Math.min(end, text.length)];
}

/** The value that starts here: what is inside its quotes, or else the rest of the word. */
function valueAt(text: string, start: number, isInQuery: boolean): [number, number] {
  const quote = /^\\?["']/.exec(text.slice(start, start + 2))?.[0];
  if (quote) return quotedAt(text, start + quote.length, quote);
  const stop = isInQuery ? /[\s&"']/g : /(?<!\\)\s|[;,](?=[\w .]{1,32}=|\s|$)|["'](?=[\s,\]}]|$)/g;
  stop.lastIndex = start;
  return [start, stop.exec(text)?.index ?? text.length];
}

/** Code that fetches a secret, and the words of a sentence such as `Invalid token: try again`. */
const NO_LITERAL = /^(?:\$\(\w+ |`|[[{(|>]|\$[a-z_]+\b(?!\S*\d)|<\w|[\w.]+[([]|\$\{?\d|%[sv(])/;

function assignedIn(text: string, pattern: RegExp): Hit[] {
  const hits: Hit[] = [];
  let done = 0;
  for (const { 0: whole, 1: name = '', 2: separator = '', index } of matchesOf(text, pattern)) {
    if (index < done || !kindOfName(name)) continue;
    const start = index + whole.length;
    const before = text[index - 1] ?? '';
    const line = text.slice(start, start + 1024).split('\n', 1)[0] ?? '';
    // In `"--password=a b"` the quotes are round the name too.
    const isQuotedWhole = whole === `${name}=` && /["']/.test(before) && line.indexOf(before) > 0;
    const [from, to] = isQuotedWhole ? quotedAt(text, start, before) : valueAt(text, start, /[?&]/.test(before));
    const rest = line.replace(/["'.!]*$/, '');
    const isProse = from === start && separator.startsWith(':') && /^\w+ \w/.test(rest) && isWords(rest);
    if (
      isProse ||
      (NO_LITERAL.test(text.slice(from, from + 64)) &&
        (from === start || (text[from] === '$' && !separator.startsWith(':'))))
    )
      continue;
    const named = namedHits(name, text, from, to);
    hits.push(...named);
    if (named.length > 0) done = to;
  }
  return hits;
}

function privateKeysIn(text: string): Hit[] {
  const hits: Hit[] = [];
  let done = 0;
  for (const { 0: header, index } of matchesOf(text, PRIVATE_KEY)) {
    if (index < done) continue;
    const end = text.indexOf('-----END', index);
    done = end < 0 ? text.length : end;
    // A header that a sentence only mentions has no key behind it.
    const isMention = /[a-z] (?:the|to|with|is|a|of) [a-z]/.test(text.slice(index, done));
    // Line by line, since each may stand behind the marks of a comment or in a quote of its own.
    for (const line of text.slice(index + header.length, done).matchAll(/(?:(?<=\\n)|(?<!\\))[\w+/=-]{2,}/g)) {
      if (isMention && (line[0].length < 32 || isWords(line[0]))) continue;
      const start = index + header.length + line.index;
      hits.push(...hitIn(text, guessed('a private key'), start, start + line[0].length));
    }
  }
  return hits;
}

function pairsIn(text: string): Hit[] {
  return flatMap(PAIRS, (pattern) =>
    Array.from(matchesOf(text, pattern)).flatMap(({ 1: name = '', indices }) =>
      namedHits(name, text, ...insideQuotes(text, ...(indices?.[2] ?? [0, 0]))),
    ),
  );
}

function commandsOf(text: string): Hit[] {
  return commandsIn(text).flatMap((words) => {
    const own = [...commandHits(words.map((word) => word.text))].flatMap(([index, hits]) =>
      NO_LITERAL.test(words[index]?.text ?? '') ? [] : moved(hits, words[index]?.start ?? 0),
    );
    // `sh -c '…'` holds a command of its own.
    const scripts = words.filter((word) => word.text.includes(' -') && word.text.length < text.length);
    return own.concat(scripts.flatMap((word) => moved(commandsOf(word.text), word.start)));
  });
}

/** The secrets inside a text of any kind: in URLs, commands and configuration, and the tokens of well-known vendors. */
export function inlineHits(text: string): readonly Hit[] {
  const hasParts = text.length >= 6 && /[\s=:<]/.test(text);
  if (!hasParts && text.length < 20) return NO_HITS;
  const hits: Hit[][] = [];
  for (const { 0: token, index } of text.length >= 20 ? matchesOf(text, TOKEN_FORMS) : NO_MATCHES) {
    hits.push(hitIn(text, guessed('in the form of a token'), index, index + token.length));
  }
  const isHinted = hasParts && SECRET_HINT.test(text);
  if (isHinted || /@|sig|hook|hc-ping|telegram|:.*:.*:.*:|Basic |identified |user |PDO|mysql|getConn|" "/i.test(text)) {
    for (const [pattern, reason] of PLACES) {
      for (const { indices } of matchesOf(text, pattern))
        hits.push(hitsAround(text, guessed(reason), ...(indices?.[1] ?? [0, 0])));
    }
  }
  if (isHinted) {
    hits.push(assignedIn(text, ASSIGNMENT), assignedIn(text, NAME_THEN_VALUE), pairsIn(text), privateKeysIn(text));
  }
  if (/[\s,]/.test(text) && (isHinted || ANY_PROGRAM.test(text))) hits.push(commandsOf(text));
  return hits.length === 0 ? NO_HITS : flat(hits);
}
