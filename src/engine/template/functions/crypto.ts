import { cbc } from '@noble/ciphers/aes.js';
import { hmac } from '@noble/hashes/hmac.js';
import { scrypt } from '@noble/hashes/scrypt.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { concatBytes } from '@noble/hashes/utils.js';
import { LIMITS } from '../../limits.ts';
import { decodeBase64 } from '../../model/base64.ts';
import { type Datum, type List, str, struct, traced } from '../datum.ts';
import { CallError } from '../error.ts';
import { type Call, computing, type Functions, simple, type TemplateFunction } from '../function.ts';
import { binaryOf, bytesOf, bytesOfBinary, fromBinary } from '../go/bytes.ts';
import { printed } from '../go/format.ts';
import { TextCache } from '../text-cache.ts';
import { standIn, unknownString } from './random.ts';

const CERTIFICATE = 'sprig.certificate';
const KEY_TITLES = new Map([
  ['', 'RSA '],
  ['rsa', 'RSA '],
  ['dsa', 'DSA '],
  ['ecdsa', 'EC '],
  ['ed25519', ''],
]);

const pem = (call: Call, title: string): string =>
  `-----BEGIN ${title}-----\n${standIn(call, 64)}\n-----END ${title}-----\n`;

function checkNames(ips: Datum | undefined, names: Datum | undefined): void {
  const isIp = (text: string): boolean => /^(?:\d{1,3}\.){3}\d{1,3}$|^[\da-f.]*:[\da-f:.]+$/i.test(text);
  const badIp = (ips as List | undefined)?.value.find((each) => each.kind !== 'string' || !isIp(each.value));
  if (badIp)
    throw new CallError(`error parsing ip: ${printed(badIp)}${badIp.kind === 'string' ? '' : ' is not a string'}`);
  const badName = (names as List | undefined)?.value.find((each) => each.kind !== 'string');
  if (badName) throw new CallError(`error processing alternate dns name: ${printed(badName)} is not a string`);
}

const generator = (name: string, parameters: string): TemplateFunction =>
  computing(parameters, function (...args) {
    if (args[1]?.kind === 'list') checkNames(args[1], args[2]);
    const key = name.endsWith('WithKey') ? (args.at(-1)?.value as string) : pem(this, 'RSA PRIVATE KEY');
    if (!key.includes('-----BEGIN')) throw new CallError('parsing private key: no PEM data in input');
    const fields = { Cert: str(pem(this, 'CERTIFICATE')), Key: str(key) };
    return traced(struct(CERTIFICATE, fields), { unknown: `a new certificate or key from ${name}` });
  });

function decodedPem(encoded: string, what: string): Datum {
  const { text, badByte } = decodeBase64(encoded);
  if (badByte !== undefined) throw new CallError(`unable to decode base64 ${what}`);
  if (text.includes('-----BEGIN')) return str(text);
  throw new CallError(
    what === 'certificate' ? 'unable to decode certificate' : 'error parsing private key: no PEM data in input',
  );
}

/** The Master Password algorithm: shapes of passwords, and the characters that each letter of a shape stands for. */
const LONG_SHAPES = 'vvv cvv vcv vvc ccv vcc cvc'.split(' ').flatMap((ends) => {
  const syllables = Array.from(ends, (end) => `Cvc${end}`);
  return [1, 2, 3].map((at) => syllables.toSpliced(at, 0, 'no').join(''));
});
const SHAPES = new Map([
  ['maximum', [`ano${'x'.repeat(17)}`, `a${'x'.repeat(17)}no`]],
  ['long', LONG_SHAPES],
  ['medium', ['CvcnoCvc', 'CvcCvcno']],
  ['short', ['Cvcn']],
  ['basic', ['aaanaaan', 'aannaaan', 'aaannaaa']],
  ['pin', ['nnnn']],
]);
const CONSONANTS = 'bcdfghjklmnpqrstvwxyz';
const LETTERS = `AEIOUaeiou${CONSONANTS.toUpperCase()}${CONSONANTS}`;
const ALPHABETS: Readonly<Record<string, string>> = {
  C: CONSONANTS.toUpperCase(),
  c: CONSONANTS,
  v: 'aeiou',
  a: LETTERS,
  n: '0123456789',
  o: "@&%?,=[]_:-+*$#!'^~;()/.",
  x: `${LETTERS}0123456789!@#$%^&*()`,
};

class MasterKeys extends TextCache<Uint8Array> {}

function derivePassword(
  this: Call,
  counter: number,
  type: string,
  password: string,
  user: string,
  site: string,
): string {
  const shapes = SHAPES.get(type);
  if (!shapes) return `cannot find password template ${type}`;
  const word = (value: number): Uint8Array => Uint8Array.of(value >> 24, value >> 16, value >> 8, value);
  const scoped = (text: string): Uint8Array =>
    concatBytes(bytesOf('com.lyndir.masterpassword'), word(bytesOf(text).length), bytesOf(text));
  const id = JSON.stringify([password, user]);
  // scrypt is slow on purpose.
  this.session.spendOnce(id, LIMITS.templateSteps / 8);
  const key = this.session.caches
    .of(MasterKeys)
    .get(id, () => scrypt(bytesOf(password), scoped(user), { N: 32768, r: 8, p: 2, dkLen: 64 }));
  const seed = hmac(sha256, key, concatBytes(scoped(site), word(counter)));
  const pick = (choices: ArrayLike<string>, index: number): string =>
    choices[(seed[index] as number) % choices.length] as string;
  return Array.from(pick(shapes, 0), (letter, index) => pick(ALPHABETS[letter] as string, index + 1)).join('');
}

function aesKey(password: string): Uint8Array {
  const key = new Uint8Array(32);
  key.set(bytesOf(password).subarray(0, 32));
  return key;
}

function decryptAes(password: string, encoded: string): string {
  if (encoded === '') return '';
  const { badByte } = decodeBase64(encoded);
  if (badByte !== undefined) throw new CallError(`illegal base64 data at input byte ${badByte}`);
  const bytes = bytesOfBinary(atob(encoded));
  if (bytes.length < 32 || bytes.length % 16 !== 0) throw new CallError('crypto/cipher: input not full blocks');
  const plain = cbc(aesKey(password), bytes.slice(0, 16), { disablePadding: true }).decrypt(bytes.slice(16));
  const length = plain.length - (plain.at(-1) as number);
  if (length < 0) throw new CallError(`runtime error: slice bounds out of range [:${length}]`);
  return fromBinary(binaryOf(plain.subarray(0, length)));
}

const bcrypt = (call: Call, prefix = ''): Datum =>
  unknownString(`${prefix}$2a$10$${standIn(call, 53)}`, 'a bcrypt hash with a random salt');

export const cryptoFunctions: Functions = {
  genPrivateKey: simple('string', function (type: string) {
    const title = KEY_TITLES.get(type);
    return title === undefined
      ? `Unknown type ${type}`
      : unknownString(pem(this, `${title}PRIVATE KEY`), 'a new key from genPrivateKey');
  }),
  ...Object.fromEntries(
    Object.entries({
      genCA: 'string int',
      genSelfSignedCert: 'string list list int',
      genSignedCert: `string list list int ${CERTIFICATE}`,
    }).flatMap(([name, parameters]) => [
      [name, generator(name, parameters)],
      [`${name}WithKey`, generator(`${name}WithKey`, `${parameters} string`)],
    ]),
  ),
  buildCustomCert: simple('string string', (cert: string, key: string) =>
    struct(CERTIFICATE, { Cert: decodedPem(cert, 'certificate'), Key: decodedPem(key, 'private key') }),
  ),
  bcrypt: simple('string', function () {
    return bcrypt(this);
  }),
  htpasswd: simple('string string', function (user: string) {
    return user.includes(':') ? `invalid username: ${user}` : bcrypt(this, `${user}:`);
  }),
  derivePassword: simple('uint32 string string string string', derivePassword),
  encryptAES: simple('string string', function (password: string, text: string) {
    if (text === '') return '';
    const start = bytesOf(standIn(this, 16));
    const encrypted = concatBytes(start, cbc(aesKey(password), start).encrypt(bytesOf(text)));
    return unknownString(btoa(binaryOf(encrypted)), 'text that encryptAES encrypts from a random start');
  }),
  decryptAES: simple('string string', decryptAes),
};
