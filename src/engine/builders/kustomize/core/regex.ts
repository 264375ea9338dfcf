import { RE2JS, RE2JSException } from 're2js';
import { LIMITS } from '../../../limits.ts';
import type { Span } from '../../../model/origin.ts';
import { fail, type Run, refuse } from './run.ts';

export const isLiteral = (pattern: string): boolean => !/[\\.+*?()|[\]{}^$]/.test(pattern);

/** Go matches in linear time and JavaScript backtracks, so a pattern such as (a+)+b must not reach RegExp. */
function compile(pattern: string, at: Span): RE2JS {
  try {
    const compiled = pattern.length > LIMITS.patternSize ? undefined : RE2JS.compile(pattern);
    if (compiled && compiled.programSize() <= LIMITS.patternSize) return compiled;
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    fail(at, 'This is no valid regular expression.', { remedy: 'For any text, write .*' });
  }
  return refuse(at, 'patternSize', 'states in one regular expression');
}

/** Compiling costs about as much as this many comparisons for each state. */
const COMPILE_STEPS = 10;

/** Go's `regexp.MatchString`: true where the pattern matches anywhere in a text. */
export function searcher(run: Run, pattern: string, at: Span): (text: string) => boolean {
  if (isLiteral(pattern)) return (text) => text.includes(pattern);
  let compiled: RE2JS | undefined = run.patterns.get(pattern);
  if (!compiled) {
    compiled = compile(pattern, at);
    run.patterns.set(pattern, compiled);
    run.spend(COMPILE_STEPS * compiled.programSize());
  }
  const states = compiled.programSize();
  const answers = new Map<string, boolean>();
  return (text) => {
    let answer = answers.get(text);
    if (answer === undefined) {
      // Few states are alive at any one character.
      run.spend(1 + Math.floor((text.length * states) / 32));
      answer = compiled.test(text);
      answers.set(text, answer);
    }
    return answer;
  };
}

/** A test for the whole of a text. The empty pattern matches all. */
export function matcher(run: Run, pattern: string, at: Span): (text: string) => boolean {
  if (isLiteral(pattern)) return (text) => !pattern || text === pattern;
  return searcher(run, `^(?:${pattern})$`, at);
}
