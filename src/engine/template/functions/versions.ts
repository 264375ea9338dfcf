import { bool, type Datum, int, type Method, str, struct } from '../datum.ts';
import { type Functions, simple } from '../function.ts';
import { compareVersions, parseVersion, satisfies } from '../go/semver.ts';
import { TextCache } from '../text-cache.ts';

class Comparisons extends TextCache<boolean> {}

const TYPE = '*semver.Version';

function versionDatum(original: string): Datum {
  const version = parseVersion(original);
  const { numbers, prerelease, metadata } = version;
  const [major, minor, patch] = numbers;
  const text = numbers.join('.') + (prerelease && `-${prerelease}`) + (metadata && `+${metadata}`);
  const getter = (value: () => Datum): Method => ({ parameters: '', call: value });
  const next = (...parts: number[]): Method =>
    getter(() => versionDatum((original[0] === 'v' ? 'v' : '') + parts.join('.')));
  const comparison = (result: (order: number) => Datum): Method => ({
    parameters: TYPE,
    call: (other) => result(compareVersions(version, parseVersion(other.methods?.Original?.call().value as string))),
  });
  const methods = {
    String: getter(() => str(text)),
    Original: getter(() => str(original)),
    Major: getter(() => int(major, 'uint64')),
    Minor: getter(() => int(minor, 'uint64')),
    Patch: getter(() => int(patch, 'uint64')),
    Prerelease: getter(() => str(prerelease)),
    Metadata: getter(() => str(metadata)),
    IncMajor: next(major + 1, 0, 0),
    IncMinor: next(major, minor + 1, 0),
    IncPatch: next(major, minor, prerelease ? patch : patch + 1),
    Compare: comparison((order) => int(order)),
    Equal: comparison((order) => bool(order === 0)),
    LessThan: comparison((order) => bool(order < 0)),
    LessThanEqual: comparison((order) => bool(order <= 0)),
    GreaterThan: comparison((order) => bool(order > 0)),
    GreaterThanEqual: comparison((order) => bool(order >= 0)),
  };
  return struct(TYPE, {}, methods, str(text));
}

export const versionFunctions: Functions = {
  semver: simple('string', versionDatum),
  semverCompare: simple('string string', function (constraint: string, version: string) {
    // A chart asks the same in most of its templates.
    const key = `${constraint.length} ${constraint}${version}`;
    return this.session.caches.of(Comparisons).get(key, () => satisfies(constraint, version));
  }),
};
