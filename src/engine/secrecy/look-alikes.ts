import { distance } from 'fastest-levenshtein';
import { isWords } from '../model/secret-values.ts';

const isNear = (word: string, lower: string, slips: number): boolean =>
  Math.abs(word.length - lower.length) <= slips && distance(word.toLowerCase(), lower) <= slips;

/** These take a word with a typo in it for the word that it nearly is. */
export const isSecretKind = (word: string): boolean => isNear(word, 'secret', 2) || isNear(word, 'secretlist', 2);
export const isStringData = (word: string): boolean => isNear(word, 'stringdata', 2);
export const isData = (word: string): boolean =>
  isNear(word, 'data', 1) || /^(?:adta|dtaa|daat)$/.test(word) || isStringData(word);
export const isSecretGenerator = (word: string): boolean => isNear(word, 'secretgenerator', 3);

export const SECRET_TYPE = /^(?:Opaque|[\w.-]+\.\w+\/[\w.-]+)$/;

/** False for a key that is more likely a piece of a secret, which lost its separator or ran over a line. */
export const isKey = (key: string): boolean =>
  /^[\w./-]+$/.test(key) && (key.length < 5 || /^[A-Z\d]*(?:_[A-Z\d]*)+$|^[A-Z]+\d*$/.test(key) || isWords(key));
