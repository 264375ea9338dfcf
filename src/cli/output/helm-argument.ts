import { parseHelmArgs } from '../../engine/builders/helm/args/parse-args.ts';
import type { Origin } from '../../engine/model/origin.ts';

/** The key of one assignment. What does not look like one may be a piece of a value, and so of a secret. */
const KEY = /(?:^|(?<!\\),)((?:[-\w./[\]]|\\[.,])+)=/g;

/** A place in `helmArgs` as its user typed it, without any value: `--set image.tag`, `--values prod.yaml`. */
export function argumentAt(
  args: readonly string[],
  { line = 1, column = 1 }: Partial<Origin>,
  pathOf: (file: string) => string,
): string {
  const { flags, sets, valuesFiles } = parseHelmArgs(args);
  const isHere = ({ index, offset }: { index: number; offset: number }): boolean =>
    index === line - 1 && offset < column;
  const file = valuesFiles.findLast(isHere);
  if (file) return `--values ${pathOf(file.text)}`;
  const set = sets.find(({ index }) => index === line - 1);
  if (!set) return flags.find(({ index }) => index === line - 1)?.name ?? 'the command line';
  const isOne = set.name === '--set-literal' || set.name === '--set-json';
  const keys = [...set.text.matchAll(KEY)].filter(
    ({ index }) => index === 0 || (!isOne && set.offset + index < column),
  );
  return [set.name, keys.at(-1)?.[1]].join(' ').trim();
}
