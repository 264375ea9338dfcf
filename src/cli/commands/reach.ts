import { resolve } from 'node:path';
import { type KeyUse, keysNamed, type Reach, reach, reachAt } from '../../engine/query/reach.ts';
import type { Invocation } from '../arguments.ts';
import type { Input } from '../input/index.ts';
import { caveatLines, untold } from '../output/caveats.ts';
import { aside, findingLine } from '../output/pieces.ts';
import { type Line, type Outcome, styled } from '../output/terminal.ts';
import { openSession, type Session } from '../session.ts';

/** `KEY`, `OBJECT/KEY` or `FILE:LINE`. A key has no `/` and no `:`. */
function reachesOf({ input, report }: Session, subject: string): Reach[] {
  const [, path, line] = /^(.+):(\d+)$/.exec(subject) ?? [];
  if (path !== undefined) {
    const file = Object.keys(input.scenario.files).find((each) => resolve(input.pathOf(each)) === resolve(path));
    const found = file === undefined ? undefined : reachAt(report, file, Number(line));
    return found ? [found] : [];
  }
  const [key = '', object] = subject.split('/').reverse();
  // A generated object has a hash after the name that its author knows.
  const isWanted = (name: string): boolean =>
    object === undefined || name === object || name.replace(/-\w{10}$/, '') === object;
  return keysNamed(report, key).flatMap((each) => (isWanted(each.name) ? [reach(report, each)] : []));
}

function useLines(input: Input, { label, variable, fate, reason, via, beatenBy }: KeyUse): Line[] {
  const verdict = fate === 'wins' ? styled('green', '✔ wins') : styled('red', `✗ ${fate}`);
  return [
    ['  ', verdict, ` in ${label}${variable === undefined ? '' : ` as ${variable}`}`, aside(input, via, 'via ')],
    [`    ${reason}`, ...(beatenBy ? [` The winner is ${beatenBy.source}`, aside(input, beatenBy), '.'] : [])],
  ];
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const session = await openSession(invocation);
  const { input, report } = session;
  const reaches = reachesOf(session, invocation.subject);
  const lines = reaches.flatMap((found, index): Line[] => {
    const { kind, namespace, name, key } = found.key;
    return [
      ...(index > 0 ? [''] : []),
      [styled('bold', `${namespace} / ${kind} ${name} / ${key}`), aside(input, found)],
      `  ${found.summary}`,
      ...found.uses.flatMap((use) => useLines(input, use)),
    ];
  });
  if (lines.length > 0) {
    const caveats = caveatLines(input, [...new Set(reaches.flatMap((found) => found.caveats))]);
    return { lines: caveats.length > 0 ? [...lines, '', ...caveats] : lines };
  }
  const errors = report.findings.filter(({ severity }) => severity === 'error');
  const where = report.caveats.length > 0 ? 'in the part of the input that is known' : 'in the input';
  return {
    lines: [
      ...errors.map((finding) => findingLine(input, finding)),
      ...caveatLines(input, untold(report.caveats, errors)),
      report.failed
        ? `The build fails, so what ${invocation.subject} reaches is not known.`
        : `${invocation.subject} is no key of a ConfigMap or Secret ${where}.`,
    ],
    failed: report.failed,
  };
}
