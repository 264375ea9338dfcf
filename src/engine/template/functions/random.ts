import { type Datum, int, type Str, str } from '../datum.ts';
import { CallError } from '../error.ts';
import { type Call, computing, type Functions, simple, type TemplateFunction } from '../function.ts';

/** Text of the right length and alphabet, so that later functions and checks treat it as they would the real one. */
export function standIn(call: Call, length: number, filler = 'x'): string {
  call.session.spendText(length);
  call.session.standIns += 1;
  const serial = String(call.session.standIns);
  const tail = filler === 'x' ? serial.replace(/\d/g, (digit) => 'abcdefghij'[Number(digit)] as string) : serial;
  return length > 0 ? tail.padStart(length, filler).slice(-length) : '';
}

export const unknownString = (text: string, label: string): Str => str(text, text ? { unknown: label } : undefined);

const randomText = (name: string, filler?: string): TemplateFunction =>
  simple('int', function (length: number) {
    return unknownString(standIn(this, length, filler), `random text from ${name}`);
  });

export const randomFunctions: Functions = {
  randAlphaNum: randomText('randAlphaNum'),
  randAlpha: randomText('randAlpha'),
  randAscii: randomText('randAscii'),
  randNumeric: randomText('randNumeric', '1'),
  randBytes: simple('int', function (length: number) {
    if (length < 0) throw new CallError('runtime error: makeslice: len out of range');
    return unknownString(btoa(standIn(this, length)), 'random bytes from randBytes');
  }),
  randInt: simple('int int', (least: number, bound: number): Datum => {
    if (bound <= least) throw new CallError('invalid argument to Intn');
    return int(least, 'int', bound - least > 1 ? { unknown: 'a random number from randInt' } : undefined);
  }),
  uuidv4: computing('', function () {
    return unknownString(`00000000-0000-4000-8000-${standIn(this, 12, '0')}`, 'a random UUID from uuidv4');
  }),
  shuffle: simple('string', (text: string) =>
    new Set(text).size > 1 ? unknownString(text, 'text in a random order from shuffle') : text,
  ),
};
