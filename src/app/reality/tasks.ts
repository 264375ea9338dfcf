import { type Origin, placeOf } from '../../engine/model/origin.ts';
import type { Value } from '../../engine/model/value.ts';
import { type CheckedVariable, checkEnv, type EnvCheck } from '../../engine/query/check-env.ts';
import type { Container, Report } from '../../engine/report.ts';
import { isImageFile } from '../../engine/runtime/images.ts';
import { type Slice, sliceAround, type TaskContext } from '../worker/protocol.ts';

export interface CheckLine extends Omit<CheckedVariable, 'expected'> {
  readonly expected?: { readonly value: Value; readonly secret?: boolean; readonly at?: Origin };
}

export interface CheckQuery {
  readonly output: string;
  readonly routineOpen: boolean;
  readonly page: number;
}

export interface Checked extends Omit<EnvCheck, 'variables'> {
  /** The id of the container that was checked. */
  readonly container: string;
  /** The variables worth a look, a fold with the number of the others, and those if it is open. */
  readonly lines: Slice<CheckLine | { readonly folded: number }>;
}

let last:
  | { readonly report: Report; readonly container: Container; readonly output: string; readonly check: EnvCheck }
  | undefined;

const lineOf = ({ expected, ...rest }: CheckedVariable): CheckLine => ({
  ...rest,
  expected: expected && { value: expected.value, secret: expected.secret, at: placeOf(expected.winner) },
});

export function checked(
  { scenario, report, container }: TaskContext,
  { output, routineOpen, page }: CheckQuery,
): Checked | undefined {
  if (last?.report !== report || last.container !== container || last.output !== output) {
    last =
      container && output.trim()
        ? { report, container, output, check: checkEnv(scenario, report, container, output) }
        : undefined;
  }
  if (!last) return undefined;
  const { variables, ...rest } = last.check;
  const routine = variables.filter((each) => each.routine);
  const lines = [
    ...variables.filter((each) => !each.routine).map(lineOf),
    ...(routine.length > 0 ? [{ folded: routine.length }] : []),
    ...(routineOpen ? routine.map(lineOf) : []),
  ];
  return { ...rest, container: last.container.id, lines: sliceAround(lines, page) };
}

export interface ImageFiles {
  /** Every Dockerfile and image config of the scenario. */
  readonly paths: readonly string[];
  /** The one that gives the chosen container variables. */
  readonly inUse?: string;
}

export function imageFiles({ scenario, container }: TaskContext): ImageFiles {
  const candidates = container?.ownEnv.flatMap(({ winner, shadowed }) => [winner, ...shadowed]) ?? [];
  const files = candidates.flatMap(({ layer, file }) => (layer === 'image' && file !== undefined ? [file] : []));
  const paths = Object.entries(scenario.files).flatMap(([path, text]) => (isImageFile(path, text) ? [path] : []));
  // A Dockerfile may stand on the config of its base image.
  return { paths, inUse: files.find((file) => !file.endsWith('.json')) ?? files[0] };
}

export const describesImage = (_: TaskContext, { path, text }: { path: string; text: string }): boolean =>
  isImageFile(path, text);
