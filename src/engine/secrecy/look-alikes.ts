import { distance } from 'fastest-levenshtein';
import { isWords } from '../model/secret-values.ts';

/** Tells the words that are at most `slips` edits from `lower`. Cut in one piece more than that, it keeps one whole. */
function near(lower: string, slips: number): (word: string) => boolean {
  const size = Math.floor(lower.length / (slips + 1));
  const piece = new RegExp(lower.match(new RegExp(`.{${size}}`, 'g'))?.join('|') ?? '', 'iu');
  return (word) =>
    Math.abs(word.length - lower.length) <= slips && piece.test(word) && distance(word.toLowerCase(), lower) <= slips;
}

const [isNearSecret, isNearSecretList, isNearData] = [near('secret', 2), near('secretlist', 2), near('data', 1)];

/** These take a word with a typo in it for the word that it nearly is. */
export const isSecretKind = (word: string): boolean => isNearSecret(word) || isNearSecretList(word);
export const isStringData = near('stringdata', 2);
export const isData = (word: string): boolean =>
  word === 'data' || isNearData(word) || /^(?:adta|dtaa|daat)$/.test(word) || isStringData(word);
export const isSecretGenerator = near('secretgenerator', 3);

export const SECRET_TYPE = /^(?:Opaque|[\w.-]+\.\w+\/[\w.-]+)$/;

/** False for a key that is more likely a piece of a secret, which lost its separator or ran over a line. */
export const isKey = (key: string): boolean =>
  /^[\w./-]+$/.test(key) && (key.length < 5 || /^[A-Z\d]*(?:_[A-Z\d]*)+$|^[A-Z]+\d*$/.test(key) || isWords(key));
