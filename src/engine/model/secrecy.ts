/** What stands for a secret value wherever it is masked. */
export const MASK = '••••••••';

const SECRET_WORD =
  /PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN(?!S|IZ)|CREDENTIAL|(?:API|ACCESS|PRIVATE|ACCOUNT|SIGNING|ENCRYPTION|LICENSE|MASTER|AUTH)_?KEY|(?:^|_)(?:PASS|DSN)(?:_|$)|_PWD$/;
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|NAME|NAMESPACE|HOST|PORT|ADDR|PROTO|ENDPOINT|TTL|TIMEOUT|EXPIRY|EXPIRATION|LENGTH|HEADER|TYPE|ENABLED)$/;

/** True for names like `DB_PASSWORD` and `apiToken`, but not for `PASSWORD_FILE`, which only says where one is. */
export function looksSecret(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[-.: ]/g, '_')
    .toUpperCase();
  return SECRET_WORD.test(words) && !ABOUT_A_SECRET.test(words);
}

/** What stands for a secret value in a redacted scenario. The same number stands for the same text. */
export const PLACEHOLDER = /REDACTED-\d+/g;
