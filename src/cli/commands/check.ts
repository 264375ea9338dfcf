import { resolve } from 'node:path';
import type { Severity } from '../../engine/model/finding.ts';
import type { Invocation } from '../arguments.ts';
import { type Inspection, inspect } from '../check/inspect.ts';
import { SEVERITIES, unknownRule } from '../check/rules.ts';
import { type Verdict, verdictOn } from '../check/verdict.ts';
import { Repository } from '../git/repository.ts';
import { diskSince } from '../git/revisions.ts';
import { isInside } from '../input/paths.ts';
import { STDIN } from '../input/reader.ts';
import { json } from '../output/json.ts';
import { toSarif } from '../output/sarif.ts';
import { type Line, type Outcome, tell } from '../output/terminal.ts';
import { verdictLines } from '../output/verdict.ts';
import { UsageError } from '../usage.ts';

/** Finds the revision at once, so that a wrong one fails before anything is built, and gives the way to check it. */
function earlierOf(word: string, invocation: Invocation): () => Promise<Inspection | undefined> {
  const repository = new Repository();
  const stray = invocation.paths.find((path) => path === STDIN || !isInside(repository.top, resolve(path)));
  if (stray !== undefined)
    throw new UsageError(`--since reads the paths from git, and ${stray} is not in the repository of this folder.`);
  const disk = diskSince(repository, word);
  return () =>
    inspect(invocation, disk).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      tell(`${word} cannot be checked, so every finding counts as new. ${error.message}`);
      return undefined;
    });
}

function linesOf(verdict: Verdict, invocation: Invocation): Line[] {
  if (invocation.format === 'sarif') return [json(toSarif(verdict))];
  if (invocation.format !== 'json') return verdictLines(verdict, invocation);
  // The text of a fix may be a secret's.
  return [json({ findings: verdict.findings.map(({ fixes, ...finding }) => finding), caveats: verdict.caveats })];
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { ignore = [], since, 'fail-on': failOn = 'error' } = invocation.flags;
  const threshold = SEVERITIES.indexOf(failOn as Severity);
  if (threshold < 0) throw new UsageError(`--fail-on must be one of ${SEVERITIES.join(', ')}.`);
  const fault = ignore.map(unknownRule).find(Boolean);
  if (fault) throw new UsageError(fault);

  const inspectEarlier = since === undefined ? undefined : earlierOf(since, invocation);
  const verdict = verdictOn(await inspect(invocation), invocation, await inspectEarlier?.());
  return {
    lines: linesOf(verdict, invocation),
    failed: verdict.findings.some(({ severity }) => SEVERITIES.indexOf(severity) <= threshold),
  };
}
