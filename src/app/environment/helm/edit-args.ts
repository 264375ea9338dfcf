import { type Argument, type Flag, parseHelmArgs } from '../../../engine/builders/helm/args/parse-args.ts';
import { shownFolder } from '../../../engine/model/paths.ts';

export type Args = readonly string[];

/** The arguments with other text in place of one piece. */
export function withText(args: Args, { index, offset, text }: Argument, replacement: string): Args {
  const arg = args[index] ?? '';
  return args.with(index, arg.slice(0, offset) + replacement + arg.slice(offset + text.length));
}

/** Where a flag that takes a value stands: in one argument, or in two. */
const placesOf = ({ index, offset }: Flag): number[] => (offset > 0 ? [index] : [index - 1, index]);

export function withoutFlags(args: Args, flags: readonly Flag[]): Args {
  const places = new Set(flags.flatMap(placesOf));
  return args.filter((_, index) => !places.has(index));
}

export const valuesFilesIn = (args: Args): string[] => parseHelmArgs(args).valuesFiles.map(({ text }) => text);

/** The arguments with just these values files, where the first one stood. */
export function withValuesFiles(args: Args, paths: readonly string[]): Args {
  const old = parseHelmArgs(args).flags.filter(({ name }) => name === '--values');
  const at = Math.min(args.length, ...old.flatMap(placesOf));
  // Helm splits this flag's value at commas.
  const flags = paths.flatMap((path) => ['-f', path.includes(',') ? `"${path}"` : path]);
  return withoutFlags(args, old).toSpliced(at, 0, ...flags);
}

/** The arguments for another chart. What said where to fetch the old one goes. */
export function withChart(args: Args, folder: string): Args {
  const { chart, flags } = parseHelmArgs(args);
  const remote = flags.filter(({ name }) => name === '--repo' || name === '--version');
  const path = shownFolder(folder).replace(/^-/, './-');
  return withoutFlags(chart ? withText(args, chart, path) : [...args, path], remote);
}
