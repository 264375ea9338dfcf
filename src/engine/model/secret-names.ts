/**
 * What a name says about the value under it.
 * - `password` and `secret`: it is one. For a password, even a word like `none` or a number is taken as such.
 * - `object`: it is a secret, or the name of a Secret: `tlsSecret`.
 * - `maybe`: the value has to look the part: `TOKEN_PROD`, `valuesKey`.
 * - `about`: it only describes one: `PASSWORD_FILE`.
 */
export type NameKind = 'password' | 'secret' | 'object' | 'maybe' | 'about';

/** Every name that has a kind matches this, and few others do. */
export const SECRET_HINT =
  /pass|ps?w|privk|pepper|mnemonic|seed|secret|token|key|auth|cred|dsn|salt|psk|cookie|jwt|bearer|p(?:at|in)(?![a-z])|sw?s?ord|s[cer]{3,5}t|secr|t[eko]{2,4}n|tokn|kye|access.?code/i;

/** A word with a letter dropped, doubled or swapped with the next. Its first and last are not dropped. */
function slipsOf(word: string): string[] {
  return [...word].flatMap((letter, at) => {
    const [before, next = '', after] = [word.slice(0, at), word[at + 1], word.slice(at + 2)];
    return at === 0
      ? []
      : [before + letter + word.slice(at), ...(next ? [before + next + after, before + next + letter + after] : [])];
  });
}

/** A misspelt name is a common reason to share a scenario, and its value is as secret as ever. */
function meantBy(word: string): string {
  const isMeant = (each: string): boolean =>
    each !== word && each[0] === word[0] && Math.abs(each.length - word.length) <= 1 && slipsOf(each).includes(word);
  return word === 'KYE' ? 'KEY' : (['PASSWORD', 'SECRET', 'TOKEN'].find(isMeant) ?? word);
}

const PASSWORD =
  /PASS(?:W(?:OR[DT]|R?D)?|PHRASE|CODE|KEY)S?$|^PSWD?$|(?<!BY|COM|SUR|OVER|MULTI|PROXY|ASK|FIRST|SINGLE)PASS$|PWD?$|^PIN$/;
const SECRET =
  /TOKEN$|^CRED(?:ENTIAL)?S?$|(?:API|ACCESS|PRIV(?:ATE)?|SECRET|MASTER|AUTH|APP|LICENSE)KEYS?$|(?<!O|NO)AUTH$|^(?:DSN|PAT|PSK|SALT|PEPPER|MNEMONIC|JWT|BEARER|AUTHORIZATION)$/;
/** After a secret word, one of these says that the value is a setting. */
const DESCRIBES =
  /^(?:FILE(?:NAME)?|PATH|DIR(?:ECTORY)?|FOLDER|LOCATION|MOUNT|VOLUME|NAME(?:SPACE)?|HOST(?:NAME)?|PORT|ADDR(?:ESS)?|PROTO(?:COL)?|ENDPOINT|UR[LI]|SERVER|DOMAIN|REGION|ID|ARN|REF|TTL|TIME(?:OUT)?|EXPIR\w+|LIFE\w+|AGE|DURATION|INTERVAL|PERIOD|SECONDS|MINUTES|HOURS|DAYS|MIN|MAX|LEN(?:GTH)?|SIZE|COUNT|LIMIT|HEADER|PARAM|FIELD|ATTR(?:IBUTE)?|CLAIM|LABEL|ANNOTATION|PREFIX|SUFFIX|TYPE|KIND|CLASS|FORMAT|MODE|METHOD|MECHANISM|SCHEME|STRATEGY|POLIC(?:Y|IE)|ALGO(?:RITHM)?|ENCRYPTION|ENCODER|ROTATION|BACKEND|PROVIDER|ENGINE|DRIVER|PLUGIN|STORE|SOURCE|MANAGER|ISSUER|AUDIENCE|SCOPE|REALM|ROLE|USER(?:NAME)?|EMAIL|(?:EN|DIS)ABLED?|REQUIRED|VERSION|COMMAND|CMD|PATTERN|REGEX|TEMPLATE|GENERATOR|ENV|VAR|HINT|DATABASE|SELECTOR|HASHER|COMPLEXITY|STRENGTH|SUBJECT|MESSAGE|PROMPT|RULE|CHAR(?:SET|ACTER)?|ITERATION|ROUND|COST|HISTORY|ATTEMPT|RETRIE|ENCODING|VALIDAT\w+|LEVEL)S?$/;
/** These in front of KEY make it the key of a map, or one that is public. */
const PLAIN_KEY =
  /^(?:PUBLIC|PUB|PUBLISHABLE|SITE|SORT|CACHE|PARTITION|ROUTING|TOPOLOGY|PRIMARY|FOREIGN|UNIQUE|LABEL|ANNOTATION|TAINT|TOLERATION|HASH|SHARD|RANGE|GROUP|INDEX|LOOKUP|OBJECT|CONFIG|MAP|VALUES|FIELD|MESSAGE|LOG|LOCK|ELECTION|QUEUE|PROJECT|IDEMPOTENCY|ID|NAME|USER(?:NAME)?|HOST|PORT|URL|DATABASE|TAG|TIME|LEVEL|PASSWORD|TOKEN|CERT|CA|GPG)$/;
const SECRET_KEY =
  /^(?:API|ACCESS|PRIVATE|SECRET|ACCOUNT|SIGNING|ENCRYPT(?:ION)?|LICEN[SC]E|MASTER|AUTH|SHARED|SESSION|HMAC|JWT|FERNET|APP|CLIENT|ADMIN|UNSEAL|GOSSIP)$/;
/** These say which Secret to use, or which of its keys. */
const POINTS =
  /EXISTING|(?:ENVIRONMENT|PULL|TLS|FROM|CERT|CERTIFICATE|CA|VARS)_?SECRETS?$|SECRET_?(?:NAME|REF|KEY_?REF)|PASSWORDS?_SECRET_(?:[A-Z]+_)?KEY$|^SECRETS$|(?:PROXY|FASTCGI|UWSGI|GRPC|SCGI)_PASS$|^(?:OLD)?PWD$|^(?:USE|ENABLE|DISABLE|SKIP|ALLOW|CREATE|GENERATE|AUTOMOUNT|CHECKSUM)_/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
    .toUpperCase()
    .match(/[A-Z]+/g)
    ?.map(meantBy) ?? [];

function kindOfWord(word: string, before: string | undefined, isVariable: boolean): NameKind | undefined {
  if (PASSWORD.test(word)) return 'password';
  if (SECRET.test(word)) return 'secret';
  if (/SECRETS?$/.test(word)) return isVariable || SECRET_KEY.test(before ?? '') ? 'secret' : 'object';
  if (word === 'COOKIE') return /^(?:ERLANG|ERL|RELEASE|NODE)$/.test(before ?? '') ? 'secret' : 'maybe';
  if (word === 'SEED') return /^(?:T?OTP|WALLET|NKEY)$/.test(before ?? '') ? 'secret' : undefined;
  if (word === 'CODE') return before === 'ACCESS' ? 'secret' : undefined;
  if (word === 'TOKENS') return 'maybe';
  if (word !== 'KEY' && word !== 'KEYS') return undefined;
  if (PLAIN_KEY.test(before ?? '')) return /^(?:PASSWORD|TOKEN|HASH|GPG)$/.test(before ?? '') ? 'maybe' : 'about';
  return SECRET_KEY.test(before ?? '') || (isVariable && before) ? 'secret' : 'maybe';
}

/** Judges a variable, key or flag by its last secret word, and by what follows that. */
export function kindOfName(name: string): NameKind | undefined {
  if (name.length > 253 || !SECRET_HINT.test(name)) return undefined;
  if (name === 'pwd' || name === 'Pwd') return 'password';
  const words = wordsOf(name);
  const isVariable = !/[a-z]/.test(name) || /^[a-z\d]+_[a-z\d_]+$/.test(name);
  for (let at = words.length - 1; at >= 0; at -= 1) {
    const kind = kindOfWord(words[at] ?? '', words[at - 1], isVariable);
    if (!kind) continue;
    const rest = words.slice(at + 1);
    // Vault's AppRole has a password of this name, and AWS names a secret by it.
    if (words[at] === 'SECRET' && rest.join() === 'ID') return 'maybe';
    if (rest.join() === 'HEADER,VALUE') return kind;
    if (POINTS.test(words.join('_')) || rest.some((word) => DESCRIBES.test(word))) return 'about';
    const isStill = rest.every((word) => /^(?:BASE|DATA|VALUE|STRING|B|HEX|PEM|JSON|HASH|OLD|NEW|PROD)$/.test(word));
    const isPassword = /^PASS(?:WORD|WD|PHRASE)$/.test(words[at] ?? '') && isVariable;
    return isStill || isPassword || kind === 'about' ? kind : 'maybe';
  }
  return undefined;
}

/** True for names like `DB_PASSWORD` and `apiToken`. Where the value is at hand, `judgeValue` is the better test. */
export function looksSecret(name: string): boolean {
  const kind = kindOfName(name);
  return kind === 'password' || kind === 'secret';
}
