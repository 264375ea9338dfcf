import type { Report } from '../../report.ts';
import type { Edit, Edits } from './edits.ts';
import type { EditedLine } from './types.ts';

/** How many more builds may be made for one build's changes. */
const MOST_TRIALS = 24;
/** A whole cluster takes long to build, and gets only so many, none of them within one file. */
const LARGE = { containers: 50, trials: 4 } as const;
const MOST_LINES = 8;

export const trialsFor = ({ containers }: Report, editedFiles: number): number =>
  containers.length <= LARGE.containers ? MOST_TRIALS : editedFiles > 1 ? LARGE.trials : 0;

/** A change whose origin has no edited line, as when two `envFrom` entries swap or a patch gets another target. */
export interface Untraced {
  /** Whether a report still has the change. Undefined where it cannot say. */
  holdsIn(report: Report): boolean | undefined;
  /** Words that a line which causes it is likely to have. */
  readonly clues: readonly string[];
  /** Filled by `findByTrial`. */
  readonly causes: EditedLine[];
}

function blame(edits: Edits, suspects: readonly Edit[], { clues, causes }: Untraced): void {
  const lines = suspects.flatMap((edit) => edits.linesIn(edit));
  const likely = lines.filter((line) => clues.some((clue) => edits.textOf(line).includes(clue)));
  causes.push(...(likely.length > 0 ? likely : lines).slice(0, MOST_LINES));
}

/** Takes edits back, half by half, and sees which changes go with them. A build's only edit needs no trial. */
export function findByTrial(
  edits: Edits,
  suspects: readonly Edit[],
  changes: readonly Untraced[],
  mostTrials: number,
  buildWithout: (edits: readonly Edit[]) => Report | undefined,
): void {
  let trials = mostTrials;
  const narrow = (among: readonly Edit[], open: readonly Untraced[]): void => {
    if (open.length === 0) return;
    if (among.length < 2 || trials < 2) {
      for (const change of open) blame(edits, among, change);
      return;
    }
    trials -= 2;
    const middle = Math.ceil(among.length / 2);
    const halves = [among.slice(0, middle), among.slice(middle)].map((half) => {
      const report = buildWithout(half);
      return { half, undone: open.filter((change) => report && !report.failed && change.holdsIn(report) === false) };
    });
    for (const { half, undone } of halves) narrow(half, undone);
    // Either half alone makes the change, or neither builds without the other.
    for (const change of open) if (!halves.some(({ undone }) => undone.includes(change))) blame(edits, among, change);
  };
  narrow(suspects, changes);
}
