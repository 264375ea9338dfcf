import { type Functions, simple } from '../function.ts';
import { cryptoFunctions } from './crypto.ts';
import { dateFunctions } from './dates.ts';
import { defaultFunctions } from './defaults.ts';
import { dictFunctions } from './dicts.ts';
import { encodingFunctions } from './encodings.ts';
import { jsonFunctions } from './formats.ts';
import { listFunctions } from './lists.ts';
import { locationFunctions } from './locations.ts';
import { numberFunctions } from './numbers.ts';
import { randomFunctions } from './random.ts';
import { regexFunctions } from './regex.ts';
import { stringFunctions } from './strings.ts';
import { typeFunctions } from './types.ts';
import { versionFunctions } from './versions.ts';
import { wordFunctions } from './words.ts';

/** Sprig 3.3 as Helm and Argo CD offer it: without `env` and `expandenv`, and with no look-up of host names. */
export const sprigFunctions: Functions = {
  ...stringFunctions,
  ...wordFunctions,
  ...numberFunctions,
  ...defaultFunctions,
  ...listFunctions,
  ...dictFunctions,
  ...typeFunctions,
  ...jsonFunctions,
  ...encodingFunctions,
  ...regexFunctions,
  ...versionFunctions,
  ...locationFunctions,
  ...dateFunctions,
  ...randomFunctions,
  ...cryptoFunctions,
  getHostByName: simple('string', () => ''),
};
