import { hidesContainers } from '../../engine/model/caveat.ts';
import { counted, listed } from '../../engine/model/prose.ts';
import { buildName, type Others, type Session } from '../session.ts';
import { type Line, styled } from './terminal.ts';

const MOST_LISTED = 8;

export const namesOf = (sessions: readonly Session[]): string =>
  listed(
    sessions.map(({ input, report }) => buildName(input, report.build)),
    MOST_LISTED,
  );

export const skippedLines = ({ skipped }: Others): Line[] =>
  skipped > 0 ? [`Not searched: ${counted(skipped, 'other build')}. --all-builds searches every one.`] : [];

/** Each build's lines under its name. */
export function* byBuild(sessions: readonly Session[], linesOf: (session: Session) => Iterable<Line>): Generator<Line> {
  for (const [index, session] of sessions.entries()) {
    if (index > 0) yield '';
    yield [styled('cyan', `== ${buildName(session.input, session.report.build)} ==`)];
    yield* linesOf(session);
  }
}

/**
 * For builds that have nothing to show: `denial` says so of those that could be built. `isOpen` tells the ones where
 * something unknown could change that.
 */
export function silentLines(
  sessions: readonly Session[],
  denial: (builds: string) => string,
  isOpen = (_: Session): boolean => false,
): Line[] {
  const failed = sessions.filter(({ report }) => report.failed);
  const built = sessions.filter(({ report }) => !report.failed);
  const open = built.filter((each) => each.report.caveats.some(hidesContainers) || isOpen(each));
  const doubt = open.length > 0 ? `, as far as is known: the files do not tell all of ${namesOf(open)}` : '';
  return [
    ...(built.length > 0 ? [`${denial(counted(built.length, 'other build'))}${doubt}.`] : []),
    ...(failed.length > 0
      ? [[styled('red', `Not known for ${namesOf(failed)}: the build fails, and whyenv check says why.`)]]
      : []),
  ];
}
