import { CallError } from '../error.ts';
import { quote } from './quote.ts';

/** Versions and constraints as Masterminds/semver has them, which differ from npm's in commas, `!=` and prereleases. */
export interface Version {
  readonly numbers: readonly [major: number, minor: number, patch: number];
  readonly prerelease: string;
  readonly metadata: string;
}

const SUFFIXES = '(?:-([\\da-zA-Z-]+(?:\\.[\\da-zA-Z-]+)*))?(?:\\+([\\da-zA-Z-]+(?:\\.[\\da-zA-Z-]+)*))?';
const VERSION = new RegExp(`^v?(\\d+)(?:\\.(\\d+))?(?:\\.(\\d+))?${SUFFIXES}$`);
const BOUND = `v?([\\dxX*]+)(?:\\.([\\dxX*]+))?(?:\\.([\\dxX*]+))?${SUFFIXES}`;
const TERM = new RegExp(`\\s*(!=|>=|=>|<=|=<|~>|[=><~^]|)\\s*${BOUND}(?:\\s*,(?!\\s*$)|\\s+|$)`, 'gy');
const HYPHEN_RANGE = /(?<![^\s,|])([v\dxX*][^\s,|]*)\s+-\s+([v\dxX*][^\s,|]*)/g;

export function parseVersion(text: string): Version {
  const [, major, minor = 0, patch = 0, prerelease = '', metadata = ''] = VERSION.exec(text) ?? [];
  if (major === undefined) throw new CallError('invalid semantic version');
  if (/(?:^|\.)0\d+(?:\.|$)/.test(prerelease)) throw new CallError('version segment starts with 0');
  return { numbers: [Number(major), Number(minor), Number(patch)], prerelease, metadata };
}

function comparePrereleases(a: string, b: string): number {
  if (!a || !b) return Number(!a) - Number(!b);
  const [left, right] = [a.split('.'), b.split('.')];
  const at = left.findIndex((part, index) => part !== right[index]);
  const [one, other] = [left[at], right[at]];
  if (one === undefined || other === undefined) return Math.sign(left.length - right.length);
  const [isNumber, isOtherNumber] = [/^\d+$/.test(one), /^\d+$/.test(other)];
  if (isNumber !== isOtherNumber) return isNumber ? -1 : 1;
  return (isNumber ? Number(one) < Number(other) : one < other) ? -1 : 1;
}

/** Compares the first `count` numbers. */
function compareNumbers(a: Version, b: Version, count: number): number {
  const at = a.numbers.findIndex((number, index) => index < count && number !== b.numbers[index]);
  return at < 0 ? 0 : Math.sign((a.numbers[at] as number) - (b.numbers[at] as number));
}

export const compareVersions = (a: Version, b: Version): number =>
  compareNumbers(a, b, 3) || comparePrereleases(a.prerelease, b.prerelease);

interface Term {
  readonly operator: string;
  readonly bound: Version;
  /** How many of its numbers are written, before any `x`. */
  readonly given: number;
}

function holds({ operator, bound, given }: Term, version: Version): boolean {
  const order = compareVersions(version, bound);
  const sharesUpTo = (count: number): boolean => order >= 0 && compareNumbers(version, bound, count) === 0;
  const [major, minor, patch] = bound.numbers;
  switch (operator) {
    case '<':
      return order < 0;
    case '>=':
    case '=>':
      return order >= 0;
    case '>':
      return (given === 1 || given === 2 ? compareNumbers(version, bound, given) : order) > 0;
    case '<=':
    case '=<':
      return (given < 3 ? compareNumbers(version, bound, given || 2) : order) <= 0;
    case '!=':
      if (given === 1 || given === 2) {
        return compareNumbers(version, bound, given) !== 0 || (given === 2 && version.prerelease !== bound.prerelease);
      }
      return order !== 0;
    case '^':
      return sharesUpTo(major > 0 || given === 1 ? 1 : minor > 0 || given === 2 ? 2 : 3);
    case '~':
    case '~>':
      return sharesUpTo(given === 3 && major + minor + patch === 0 ? 0 : Math.min(given, 2));
    default:
      return given < 3 ? sharesUpTo(given) : order === 0;
  }
}

function parseTerms(text: string): Term[] {
  const matches = [...text.matchAll(TERM)];
  const length = matches.reduce((sum, [all]) => sum + all.length, 0);
  if (matches.length === 0 || length < text.length) throw new CallError(`improper constraint: ${quote(text)}`);
  return matches.map(([, operator = '', major, minor, patch, prerelease]) => {
    const written = [major, minor, patch, undefined];
    const given = written.findIndex((part) => part === undefined || /^[xX*]$/.test(part));
    const numbers = written.slice(0, given).join('.') || '0';
    if (/[xX*]/.test(numbers)) throw new CallError('constraint parser error');
    return { operator, given, bound: parseVersion(prerelease ? `${numbers}-${prerelease}` : numbers) };
  });
}

/** Whether a version meets a constraint. It throws a `CallError` where either cannot be read. */
export function satisfies(constraint: string, versionText: string): boolean {
  const alternatives = constraint.replace(HYPHEN_RANGE, '>= $1, <= $2').split('||').map(parseTerms);
  const version = parseVersion(versionText);
  return alternatives.some(
    (terms) =>
      (!version.prerelease || terms.some(({ bound }) => bound.prerelease)) &&
      terms.every((term) => holds(term, version)),
  );
}
