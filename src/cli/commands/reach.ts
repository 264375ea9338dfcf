import { resolve } from 'node:path';
import type { DeployedRelease, ValuesRow } from '../../engine/gitops-report.ts';
import { counted, listed } from '../../engine/model/prose.ts';
import { withoutHash } from '../../engine/query/compare/unknowns.ts';
import { dataObjectsOf, type KeyUse, keysNamed, type Reach } from '../../engine/query/reach.ts';
import { reach } from '../../engine/query/reach-subject.ts';
import type { Candidate, DataObject } from '../../engine/report.ts';
import { withoutNames } from '../../engine/secrecy/masked.ts';
import type { Invocation } from '../arguments.ts';
import type { Input } from '../input/index.ts';
import { byBuild, namesOf, silentLines, skippedLines } from '../output/builds.ts';
import { caveatLines, untold } from '../output/caveats.ts';
import { aside, findingLine, paragraphs, withPlaces } from '../output/pieces.ts';
import { lackLines, releaseHeading, unrenderedLines } from '../output/releases.ts';
import { type Line, type Outcome, styled } from '../output/terminal.ts';
import { openSessions, type Session } from '../session.ts';

/** What a subject has turned out to be in one build. */
interface Found {
  readonly keys: readonly Reach[];
  readonly objects: readonly { readonly object: DataObject; readonly keys: readonly Reach[] }[];
  /** Values of releases that are not rendered. */
  readonly values: readonly {
    readonly release: DeployedRelease;
    readonly row: ValuesRow;
    readonly candidate: Candidate;
  }[];
}

/** As kubectl spells them. */
const KINDS: readonly (readonly [RegExp, DataObject['kind']])[] = [
  [/^(?:cm|configmaps?)$/i, 'ConfigMap'],
  [/^secrets?$/i, 'Secret'],
];

/** A generated object has a hash after the name that its author knows. */
const isCalled = ({ name }: { name: string }, wanted: string): boolean =>
  name === wanted || withoutHash(name) === wanted;

function valuesWhere(
  { releases }: Session,
  isWanted: (row: ValuesRow, candidate: Candidate) => boolean,
): Found['values'] {
  return releases.flatMap((release) =>
    release.values.flatMap((row) =>
      [row.winner, ...row.shadowed]
        .filter((each) => isWanted(row, each))
        .map((candidate) => ({ release, row, candidate })),
    ),
  );
}

function foundAt(session: Session, path: string, line: number): Found {
  const { input, report } = session;
  const file = Object.keys(input.scenario.files).find((each) => resolve(input.pathOf(each)) === resolve(path));
  if (file === undefined) return { keys: [], objects: [], values: [] };
  const values = valuesWhere(session, (_, each) => each.file === file && each.line === line);
  return { keys: reach(report, `${file}:${line}`), objects: [], values };
}

/** `KEY`, a values path, `OBJECT/KEY` or `FILE:LINE`; failing those, `OBJECT` or `KIND/OBJECT`. */
function find(session: Session, subject: string): Found {
  const { report } = session;
  const [, path, line] = /^(.+):(\d+)$/.exec(subject) ?? [];
  if (path !== undefined) return foundAt(session, path, Number(line));
  const [last = '', before, first] = subject.split('/').reverse();
  const kindIn = (word: string): string | undefined => KINDS.find(([pattern]) => pattern.test(word))?.[1];
  const inObject = keysNamed(report, last).filter(
    (key) =>
      before !== undefined &&
      isCalled(key, before) &&
      (first === undefined || [kindIn(first), first].some((each) => each === key.kind || each === key.namespace)),
  );
  const keys = [...reach(report, subject), ...inObject.map((key) => reach(report, key))];
  const values = valuesWhere(
    session,
    ({ name, variable }) =>
      variable === subject || `${name.replaceAll('[', '.[')}.`.startsWith(`${subject.replaceAll('[', '.[')}.`),
  );
  const objects = dataObjectsOf(report)
    .filter((object) => isCalled(object, last) && (before === undefined || kindIn(before) === object.kind))
    .map((object) => {
      const { kind, namespace, name } = object;
      const names = new Set(object.keys.flatMap(({ key, loss }) => (loss ? [] : key)));
      return { object, keys: Array.from(names, (key) => reach(report, { kind, namespace, name, key })) };
    });
  // Keys that the user did not type may be pieces of a secret that were taken for names.
  return { keys, values, objects: keys.length > 0 ? [] : withoutNames(objects, report.secretNames) };
}

const isFound = ({ keys, objects, values }: Found): boolean => keys.length + objects.length + values.length > 0;

function useLines(input: Input, { label, variable, fate, reason, via, beatenBy }: KeyUse, indent: string): Line[] {
  const verdict = fate === 'wins' ? styled('green', '✔ wins') : styled('red', `✗ ${fate}`);
  return [
    [indent, verdict, ` in ${label}${variable === undefined ? '' : ` as ${variable}`}`, aside(input, via, 'via ')],
    [
      `${indent}  ${withPlaces(input, reason)}`,
      ...(beatenBy ? [` The winner is ${beatenBy.source}`, aside(input, beatenBy), '.'] : []),
    ],
  ];
}

function keyLines(input: Input, found: Reach): Line[] {
  const { kind, namespace, name, key } = found.key;
  return [
    [
      styled('bold', `${namespace} / ${kind === 'Values' ? 'Helm release' : kind} ${name} / ${key}`),
      aside(input, found),
    ],
    `  ${withPlaces(input, found.summary)}`,
    ...found.uses.flatMap((use) => useLines(input, use, '  ')),
  ];
}

function objectLines(input: Input, { object, keys }: Found['objects'][number]): Line[] {
  const { kind, namespace, name, mountedBy } = object;
  const reached = new Set(
    keys.flatMap(({ uses }) => uses.flatMap((use) => (use.fate === 'wins' ? use.container : []))),
  );
  const mounted = mountedBy.length > 0 ? ` It is a volume of ${listed(mountedBy)}.` : '';
  const summary =
    keys.length > 0
      ? `It has ${counted(keys.length, 'key')}, and gives variables to ${counted(reached.size, 'known container')}.`
      : 'None of its keys is known.';
  return [
    [styled('bold', `${namespace} / ${kind} ${name}`)],
    `  ${summary}${mounted}`,
    ...keys.flatMap((found) => [
      ['  ', styled('bold', found.key.key), aside(input, found), found.uses.length > 0 ? '' : ' becomes no variable.'],
      // The reason for a win is the same from key to key.
      ...found.uses.flatMap((use) => useLines(input, use, '    ').slice(0, use.fate === 'wins' ? 1 : 2)),
    ]),
  ];
}

function valuesBlocks({ input, report }: Session, values: Found['values']): Line[][] {
  return Array.from(new Set(values.map(({ release }) => release)), (release) => [
    releaseHeading(input, release),
    ...values
      .filter((each) => each.release === release)
      .map(({ row, candidate }) => [
        '  ',
        styled('bold', row.name),
        aside(input, candidate),
        ...(candidate === row.winner
          ? [' is handed to the chart.']
          : [` is ${candidate.fate} by ${row.winner.source}`, aside(input, row.winner), '.']),
      ]),
    ...lackLines(report, release),
  ]);
}

function foundLines(session: Session, { keys, objects, values }: Found): Line[] {
  const { input, releases } = session;
  const caveats = [...new Set([...keys, ...objects.flatMap((each) => each.keys)].flatMap((each) => each.caveats))];
  return paragraphs([
    ...keys.map((each) => keyLines(input, each)),
    ...objects.map((each) => objectLines(input, each)),
    ...valuesBlocks(session, values),
    [
      ...caveatLines(
        input,
        untold(
          caveats,
          releases.filter(({ source }) => !source),
        ),
      ),
      ...unrenderedLines(input, keys.length + objects.length > 0 ? releases : []),
    ],
  ]);
}

function absenceLines({ input, report, releases }: Session, subject: string, isOneOfSeveral: boolean): Line[] {
  const errors = report.findings.filter(({ severity }) => severity === 'error');
  const scope = isOneOfSeveral ? 'this build' : 'the input';
  const where = report.caveats.length > 0 ? `in the part of ${scope} that is known` : `in ${scope}`;
  const values = (report.helm ?? releases[0]) ? ', and no value of a chart,' : '';
  return [
    ...errors.map((finding) => findingLine(input, finding)),
    ...caveatLines(input, untold(report.caveats, [...errors, ...releases.filter(({ source }) => !source)])),
    ...unrenderedLines(input, releases),
    report.failed
      ? `The build fails, so what ${subject} reaches is not known.`
      : `${subject} is no key of a ConfigMap or Secret${values} ${where}.`,
  ];
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { subject } = invocation;
  const { asked, isSeveral, others } = await openSessions(invocation);
  const answers = new Map(asked.map((session) => [session, find(session, subject)]));
  const having = asked.filter((session) => isFound(answers.get(session) as Found));
  const linesOf = (session: Session): Line[] => foundLines(session, answers.get(session) as Found);
  const absentLines = (sessions: readonly Session[]): Line[] =>
    silentLines(sessions, (builds) => `It is not in ${builds}`);
  const [first] = asked;
  if (having.length > 0) {
    const rest = asked.filter((each) => !having.includes(each));
    return { lines: isSeveral ? paragraphs([byBuild(having, linesOf), absentLines(rest)]) : linesOf(first) };
  }
  const failed = asked.some(({ report }) => report.failed);
  if (isSeveral)
    return {
      lines: silentLines(asked, (builds) => `${subject} is no key or value in ${builds.replace(' other', '')}`),
      failed,
    };
  const rest = others(subject.split(/[/.]/).at(-1) ?? '');
  const elsewhere = rest.searched.filter((each) => isFound(find(each, subject)));
  const closing: Line[] =
    elsewhere.length > 0
      ? [
          [
            styled(
              'yellow',
              `It is in ${counted(elsewhere.length, 'other build')}: ${namesOf(elsewhere)}. --all-builds shows what it reaches.`,
            ),
          ],
        ]
      : absentLines(rest.searched);
  const absence = absenceLines(first, subject, rest.searched.length + rest.skipped > 0);
  return { lines: [...absence, ...closing, ...skippedLines(rest)], failed };
}
