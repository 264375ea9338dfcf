import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { type CheckedVariable, checkEnv } from '../../engine/query/check-env.ts';
import type { Row } from '../../engine/report.ts';
import type { Invocation } from '../arguments.ts';
import type { Input } from '../input/index.ts';
import { readStream, STDIN } from '../input/reader.ts';
import { caveatLines } from '../output/caveats.ts';
import { aside, heading, masked, valuePieces } from '../output/pieces.ts';
import { printable, withoutContainers } from '../output/printable.ts';
import { type Line, type Outcome, styled } from '../output/terminal.ts';
import { onlyContainer, openSession } from '../session.ts';
import { UsageError } from '../usage.ts';

const STYLES = { differs: 'red', missing: 'red', unexplained: 'yellow', matches: 'green' } as const;

function variableLines(input: Input, variable: CheckedVariable, row: Row | undefined, isHidden: boolean): Line[] {
  const { name, verdict, observed, causes } = variable;
  const inPod = observed === undefined ? undefined : valuePieces(isHidden ? masked(observed) : observed);
  const title = ['  ', styled(STYLES[verdict], verdict.padEnd(12)), styled('bold', name)];
  return [
    inPod && verdict !== 'differs' ? [...title, '=', ...inPod] : title,
    ...(row && verdict !== 'matches' ? [['    files: ', ...valuePieces(row.value), aside(input, row.winner)]] : []),
    ...(inPod && verdict === 'differs' ? [['    pod:   ', ...inPod]] : []),
    ...causes.map((cause) => [`    - ${cause.text}`, aside(input, cause)]),
  ];
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { subject, paths, flags } = invocation;
  if (subject === STDIN && paths.includes(STDIN)) throw new UsageError('Standard input can be read only once.');
  const output = legacyHookDecode(await readStream(subject));
  const session = await openSession(invocation);
  const { input, report } = session;
  if (session.containers.length === 0) return withoutContainers(session);
  const container = onlyContainer(session);
  const {
    variables,
    counts: all,
    notableCounts,
    likelier,
    isPartial,
    caveats,
    problem,
  } = checkEnv(input.scenario, report, container, output);
  if (problem) throw new UsageError(`${subject === STDIN ? 'standard input' : subject}: ${problem}`);

  const rows = new Map(
    printable(session, invocation, { containers: [container] }).containers[0]?.env.map((row) => [row.name, row]),
  );
  // What is masked in the files' value is as secret in the pod's.
  const isHidden = ({ name, secret, expected }: CheckedVariable): boolean =>
    !flags['show-secrets'] && (secret || JSON.stringify(rows.get(name)?.value) !== JSON.stringify(expected?.value));
  const shown = variables.filter(({ routine }) => flags.all || !routine);
  const counts = flags.all ? all : notableCounts;
  const folded = variables.length - shown.length - (flags.all ? 0 : all.matches);
  const summary = `Matching: ${all.matches}. Different: ${counts.differs}. Missing: ${counts.missing}. Unexplained: ${counts.unexplained}.${folded > 0 ? ` Routine: ${folded}.` : ''}`;
  return {
    lines: [
      heading(input, container),
      ...(likelier ? [[styled('yellow', `  This output fits --container ${likelier.id} better.`)]] : []),
      ...(isPartial ? [[styled('yellow', '  The output lacks what every pod has, so it is taken to be a part.')]] : []),
      ...shown.flatMap((variable) => variableLines(input, variable, rows.get(variable.name), isHidden(variable))),
      ...caveatLines(input, caveats, '  '),
      shown.length < variables.length ? `${summary} --all lists the matching and the routine ones too.` : summary,
    ],
    failed: variables.some(({ verdict, routine }) => !routine && verdict !== 'unexplained'),
  };
}
