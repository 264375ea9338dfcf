import { concatAll, sizeOf, unknown, type Value, valueText } from '../../../model/value.ts';
import { applyOperator } from './envsubst-operators.ts';
import {
  BadSubstitution,
  isDefaultOperator,
  parseSubstitutions,
  type Reference,
  type Term,
} from './envsubst-syntax.ts';

/** Gives a variable's value, or nothing where it is unset. */
export type Lookup = (reference: Reference) => Value | undefined;

/** Is told of work before it is done, in characters. It may throw. */
export type Spend = (characters: number) => void;

function evaluate(term: Term, lookUp: Lookup, spend: Spend): Value {
  if ('text' in term) return term.text;
  const { name, operator, start } = term;
  const value = lookUp(term) ?? '';
  spend(sizeOf(value));
  const operands = term.operands.map((operand) => evaluate(operand, lookUp, spend));
  if (isDefaultOperator(operator)) return value === '' ? concatAll(operands) : value;
  if (operator === '') return value;
  if (typeof value !== 'string' || !operands.every((operand) => typeof operand === 'string'))
    return unknown(`what ${operator === 'length' ? '#' : operator} makes of the variable ${name}`);
  spend(value.length * operands.join('').length);
  const result = applyOperator(operator, value, operands);
  if (result === undefined) throw new BadSubstitution('slice bounds out of range', start);
  return result;
}

/** Flux's `envsubst`, with an unset variable as empty. It throws `BadSubstitution`. */
export const envsubst = (text: string, lookUp: Lookup, spend: Spend): Value =>
  concatAll(parseSubstitutions(text).map((term) => evaluate(term, lookUp, spend)));

/** Flux takes every line break out of a variable's value. */
export function withoutLineBreaks(value: Value): Value {
  if (!valueText(value).includes('\n')) return value;
  return concatAll(
    (typeof value === 'string' ? [value] : value).map((part) =>
      typeof part === 'string' ? part.replaceAll('\n', '') : [part],
    ),
  );
}
