import type { Caveat } from '../../../model/caveat.ts';
import { unknownsIn } from '../../../model/node.ts';
import { headOriginOf, type Span } from '../../../model/origin.ts';
import { listed } from '../../../model/prose.ts';
import { Sources, testsOfUnknowns } from '../../../template/trace.ts';
import { placedCharts } from '../chart/dependencies.ts';
import { childAt } from '../values/paths.ts';
import type { ReleaseValues } from '../values/release-values.ts';
import type { Run } from './run-templates.ts';

/** The unknown values that stand where the condition or a tag of a dependency looks. */
function unknownSwitches({ installed, values }: ReleaseValues): [string, Span][] {
  return placedCharts(installed)
    .flatMap((placed) => placed.installed.choices)
    .flatMap(({ paths, dependency }) =>
      paths.flatMap((path) => {
        const node = childAt(values, path);
        return node?.type === 'scalar' ? unknownsIn(node).map((label): [string, Span] => [label, dependency.node]) : [];
      }),
    );
}

/** A chart takes an unknown value for some text. This gives a caveat where that has decided what it prints. */
export function guessCaveats(name: string, release: ReleaseValues, { outputs, usage }: Run): Caveat[] {
  if (unknownsIn(release.values).length === 0) return [];
  const { decisions } = new Sources().add(outputs.map(({ text }) => ({ pieces: text.pieces })));
  for (const { decision } of usage.skipped)
    if (!decision.test?.at?.source?.file.endsWith('NOTES.txt')) decisions.add(decision);
  const tests = Array.from(testsOfUnknowns(decisions), ([label, { at }]): [string, Span | undefined] => [label, at]);
  const guesses = new Map([...tests, ...unknownSwitches(release)]);
  if (guesses.size === 0) return [];
  const [first] = guesses.values();
  const message = `The chart of the release ${name} tests what is not known: ${listed([...guesses.keys()])}. It is rendered as if for some text that is not empty, and the real value may lead to another branch.`;
  return [{ ...headOriginOf(first), message }];
}
