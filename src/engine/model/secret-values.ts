import { kindOfName } from './secret-names.ts';

const SWITCH = /^(?:true|false|yes|no|on|off|null|nil|~|enabled?|disabled?)$/i;
const MODE =
  /^(?:none|auto|default|required|optional|always|never|basic|bearer|digest|plain|login|simple|anonymous|internal|external|local|native|trust|peer|md5|scram[\w-]{0,12}|cram-md5|oauth2?|oidc|openid|saml|ldap|jwt|kerberos|gssapi|ntlm|sasl|m?tls|ssl|x509|iam|token|password|header|cookie|file|env|vault|kubernetes|serviceaccount|string|want|need|request(?:ed)?|include|omit|all)$/i;
const QUANTITY = /^-?\d[\d_]{0,9}(?:\.\d+)?(?:[a-z]{1,2}|[KMGT]i?|%)?$|^(?:\d{1,4}[dhms]){2,4}$/;
const PATH = /^(?:file:\/{0,2}|~|\.{1,2}|\$\{?\(?\w+\)?\}?)?(?:\/[\w.@${}()-]+)+\/?$/;
const FILE_NAME =
  /^(?:classpath:|[A-Z]:\\|\*)?[\w./\\-]*\.(?:pem|key|crt|cer|json|ya?ml|txt|conf|env|jks|p12|pub|properties|toml|ini|sql|log|gz)$/;
/** Says where a secret is kept: in AWS, or in Vault for one of its injectors. */
const POINTER = /^(?:arn:aws[\w-]*:\S+|alias\/[\w/-]+|vault:[\w/.-]+#[\w.#-]+|<path:[\w/.-]+#[\w.#-]+>)$/;
/** A command that fetches the secret, or a blank that something else fills in. */
const STAND_IN =
  /^(?:\W?|\$\{[A-Z_]+:-)\$\((?:<|[a-z][\w./-]*(?:\s|$))|^\{\{ ?[A-Z_]+ ?\}\}$|^<[A-Za-z _-]+>$|^\$\{?(?:[a-z]+_[a-z_]+|[A-Z_]+:-)\}?$/;
/** libpq's form of a connection string, in which a password is found by its key. */
const KEYWORD_DSN = /^(?:host|user|dbname)=\S+(?: \w+=\S+)+$/;
const URL = /^(?:jdbc:)?[a-z][a-z\d+.-]{1,30}:\/\/\S*$/i;
const DNS_NAME = /^[a-z\d]+(?:[-./][a-z\d]+)+$/;
/** Names of values that are random and public. */
const PUBLIC_NAME =
  /sha|sum|digest|hash|uu?id|commit|rev|version|tag|image|fingerprint|public|cert|bundle|(?:^|[_.-])id$/i;

function isWord(word: string): boolean {
  const letters = word.replace(/\d{1,5}$/, '');
  if (/\d/.test(letters)) return /^(?:[a-z]\d\d?[a-z]|\d{1,4}[a-z]{1,2}|v\d(?:alpha|beta)|log4j|neo4j)$/i.test(letters);
  if (letters.length <= 4 || /^(?:https|smtps|mssql|pgsql|nfs\w)$/i.test(letters)) return true;
  return letters.length <= 28 && /[aeiouy]/i.test(letters) && !/[^aeiouy]{6}/i.test(letters);
}

/** True for text that is made of words, as names and settings are, and keys and generated passwords are not. */
export function isWords(text: string): boolean {
  if (text.length > 512 || /[^\w\s./:,@()'-]/.test(text)) return false;
  const words = text.match(/[^\W_]+/g) ?? [];
  return words.every((word) => {
    const parts = word.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/);
    // Random letters of both cases fall into many short parts.
    return parts.every(isWord) && (parts.length < 3 || word.length / parts.length >= 3.3);
  });
}

/** True where a part of the text looks generated. */
export const looksRandom = (text: string): boolean =>
  (text.slice(0, 2048).match(/[A-Za-z\d+!#%^*]{10,}/g) ?? []).some(
    (run) => /[A-Za-z]/.test(run) && /\d|[a-z][A-Z]/.test(run) && !isWords(run),
  );

/** True for a value that points at a secret or sets an option, whatever its name. */
function isSetting(value: string, isPassword: boolean): boolean {
  if (SWITCH.test(value) || (isPassword ? /^\d{1,3}$/ : QUANTITY).test(value)) return true;
  if (POINTER.test(value) || STAND_IN.test(value) || (!isPassword && (MODE.test(value) || KEYWORD_DSN.test(value))))
    return true;
  // The password in a URL is found by its place there.
  if (URL.test(value)) return !looksRandom(value.replace(/\/\/[^/]*|\?.*/g, ''));
  return (
    (PATH.test(value) || FILE_NAME.test(value)) && !looksRandom(value) && isWords(value.replace(/[~${}*\\]/g, '/'))
  );
}

/** Judges a value by its name and its form together. It gives nothing for one that is no secret. */
export function judgeValue(name: string, text: string): 'guessed' | 'doubtful' | undefined {
  const kind = kindOfName(name);
  if (!kind) return undefined;
  const value = text.trim();
  if (value === '' || isSetting(value, kind === 'password')) return undefined;
  if (kind === 'password' || kind === 'secret') return 'guessed';
  if (kind === 'object') return DNS_NAME.test(value) && isWords(value) ? undefined : 'guessed';
  if (kind === 'about') return undefined;
  if (/\s/.test(value) || isWords(value)) return /^[a-z]+\d+$/i.test(value) ? 'doubtful' : undefined;
  return looksRandom(value) || /^\w+$/.test(value) ? 'guessed' : 'doubtful';
}

/** True for a value that nothing marks as a secret, and that looks like one all the same. */
export function isDoubtful(name: string, text: string): boolean {
  const value = text.trim();
  if (value.length < 6 || value.length > 2048 || /\s|^[[{]/.test(value) || PUBLIC_NAME.test(name)) return false;
  if (/[a-z]I[dD]$/.test(name) || /sha256:/.test(value)) return false;
  return looksRandom(value) || (kindOfName(name) === 'maybe' && /^[a-z]+$/i.test(value) && !isSetting(value, false));
}
