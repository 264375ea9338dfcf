import { argumentNode, itemsOf } from '../../engine/builders/helm/args/parse-args.ts';
import { DEFAULT_NAME } from '../../engine/builders/helm/args/request.ts';
import { assign, BadAssignment } from '../../engine/builders/helm/values/assign.ts';
import { mapNode, stringNode } from '../../engine/model/build.ts';
import type { Scalar } from '../../engine/model/node.ts';
import type { Span } from '../../engine/model/origin.ts';
import { type Flags, HELM_FLAGS } from '../usage.ts';

type Rename = (path: string) => string;

const NAMES = Object.keys(HELM_FLAGS) as (keyof typeof HELM_FLAGS)[];

export const releaseNameOf = (flags: Flags): string | undefined => flags['release-name'] ?? flags['name-template'];

/** One of the given flags that mean something only for a chart. */
export function flagForChart(flags: Flags): string | undefined {
  const names = [...NAMES, 'release-name', 'name-template', 'repo', 'chart-version'] as const;
  const name = names.find((each) => flags[each] !== undefined);
  return name && (name === 'values' ? '-f' : `--${name}`);
}

/** `-f a.yaml,b.yaml` names two files. */
const filesIn = (text: string): string[] =>
  itemsOf([{ name: '--values', text, index: 0, offset: 0 }], '--values').map((item) => item.text);

/** The text of a `--set-file`, with other paths. Text that Helm refuses stays, for the engine to report. */
function withPaths(text: string, rename: Rename): string {
  const places: { path: string; at: Span }[] = [];
  const readFile = (path: string, at: Span): Scalar => {
    places.push({ path, at });
    return stringNode('');
  };
  const from = argumentNode([text], { text, index: 0, offset: 0 });
  try {
    assign(mapNode([]), { kind: 'flag', flag: '--set-file', title: '', text, from }, { readFile });
  } catch (error) {
    if (!(error instanceof BadAssignment)) throw error;
  }
  return places.reduceRight(
    (whole, { path, at }) => whole.slice(0, at.start) + rename(path).replace(/[\\,{}]/g, '\\$&') + whole.slice(at.end),
    text,
  );
}

/** The flags as helm takes them, with each path renamed. */
export function helmFlags(flags: Flags, rename: Rename): string[] {
  const listItem = (path: string): string => (path.includes(',') ? `"${path}"` : path);
  return NAMES.flatMap((name) =>
    [flags[name] ?? []].flat().flatMap((value) => {
      if (typeof value !== 'string') return [`--${name}`];
      if (name === 'values') return filesIn(value).flatMap((path) => ['-f', listItem(rename(path))]);
      return [`--${name}`, name === 'set-file' ? withPaths(value, rename) : value];
    }),
  );
}

/** The paths that the flags name, as they were typed. */
export function pathsOfFlags(flags: Flags): string[] {
  const paths = new Set<string>();
  helmFlags(flags, (path) => {
    paths.add(path);
    return path;
  });
  return [...paths];
}

/** The `helmArgs` for a chart's folder in the scenario. */
export function helmArgsOf(chart: string, flags: Flags, rename: Rename): string[] {
  // A folder whose name begins with a dash would be taken for a flag.
  return [releaseNameOf(flags) ?? DEFAULT_NAME, chart.replace(/^-/, './-'), ...helmFlags(flags, rename)];
}
