import type { Datum } from './datum.ts';

/** Steps for each call, and for each character of the texts among its arguments. */
type Cost = readonly [call: number, character: number, names: string];

/** The functions and methods that take longer than most, measured on the arguments that suit them least. */
const COSTS: readonly Cost[] = [
  [
    0,
    1 / 64,
    'eq ne print println printf cat squote trim trimPrefix trimSuffix contains replace split splitList splitn',
  ],
  [0, 1 / 16, 'lt le gt ge len slice trunc substr b64enc adler32sum'],
  [0, 1 / 8, 'quote toJson toPrettyJson toRawJson toYaml toYamlPretty trimAll trimall js html shuffle'],
  [4, 1, 'upper lower title untitle swapcase snakecase kebabcase camelcase nospace initials abbrev abbrevboth b64dec'],
  [8, 2, 'wrap wrapWith urlquery'],
  [8, 0, 'addf add1f subf mulf divf maxf minf round untilStep chunk now semver lookup'],
  [4, 0, 'randAlphaNum randAlpha randAscii randNumeric randBytes uuidv4'],
  [16, 0, 'genCA genSelfSignedCert genSignedCert genPrivateKey'],
  [24, 1 / 16, 'sha1sum sha256sum sha512sum'],
  [40, 1, 'semverCompare urlParse urlJoin encryptAES decryptAES toToml fromToml dateModify date_modify'],
  [40, 1 / 64, 'fromYaml fromYamlArray fromJson fromJsonArray'],
  [80, 1, 'date htmlDate dateInZone date_in_zone htmlDateInZone toDate duration durationRound'],
  [80, 1, 'durationNanoseconds durationMicroseconds durationMilliseconds durationSeconds durationMinutes'],
  [80, 1, 'durationHours durationDays durationWeeks durationRoundTo durationTruncateTo'],
  [400, 16, 'Glob'],
];

const BY_NAME = new Map(
  COSTS.flatMap((cost) =>
    cost[2].split(' ').flatMap((name) => [[name, cost] as const, [mustName(name), cost] as const]),
  ),
);

/** The name of Sprig's form of a function that returns its error. */
export function mustName(name: string): string {
  return `must${name[0]?.toUpperCase()}${name.slice(1)}`;
}

/** What a call costs beyond the usual step. It is paid first, so that work past the limit is never begun. */
export function extraSteps(name: string, args: readonly Datum[]): number {
  const cost = BY_NAME.get(name);
  if (!cost) return 0;
  let steps = cost[0];
  for (const each of args)
    if (each.kind === 'string') steps += each.value.length * cost[1] + (each.pieces?.length ?? 0);
  return steps;
}
