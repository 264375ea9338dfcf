import { LIMITS } from '../../../limits.ts';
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

function evaluate(term: Term, lookUp: Lookup): Value {
  if ('text' in term) return term.text;
  const { name, operator, start } = term;
  const value = lookUp(term) ?? '';
  const operands = term.operands.map((operand) => evaluate(operand, lookUp));
  if (isDefaultOperator(operator)) return value === '' ? concatAll(operands) : value;
  if (operator === '') return value;
  if (typeof value !== 'string' || !operands.every((operand) => typeof operand === 'string'))
    return unknown(`what ${operator === 'length' ? '#' : operator} makes of the variable ${name}`);
  if (value.length * Math.max(1, ...operands.map(({ length }) => length)) > LIMITS.expandedContainer)
    throw new BadSubstitution(`the operands of ${name} are too long for whyenv`, start);
  const result = applyOperator(operator, value, operands);
  if (result === undefined) throw new BadSubstitution('slice bounds out of range', start);
  return result;
}

/** Flux's `envsubst`, with an unset variable as empty. It throws `BadSubstitution`. */
export function envsubst(text: string, lookUp: Lookup): Value {
  let size = 0;
  const values = parseSubstitutions(text).map((term) => {
    const value = evaluate(term, lookUp);
    size += 'text' in term ? 0 : sizeOf(value);
    if (size > LIMITS.expandedValue) throw new BadSubstitution('the result is too long for whyenv', term.start);
    return value;
  });
  return concatAll(values);
}

/** Flux takes every line break out of a variable's value. */
export function withoutLineBreaks(value: Value): Value {
  if (!valueText(value).includes('\n')) return value;
  return concatAll(
    (typeof value === 'string' ? [value] : value).map((part) =>
      typeof part === 'string' ? part.replaceAll('\n', '') : [part],
    ),
  );
}
