import type { Finding } from '../../engine/model/finding.ts';
import { type Origin, placeOf, placeText } from '../../engine/model/origin.ts';
import { type KeyUse, reachAt } from '../../engine/query/reach.ts';
import type { Candidate, Container, Layer } from '../../engine/report.ts';
import { isUnread } from '../../scenario/unread.ts';
import { type Slice, sliceAround, type TaskContext } from '../worker/protocol.ts';

/** Findings that are marked wherever they stand, so that F8 and the scroll bar know of them. */
const ALWAYS_MARKED = 100;
const MOST_MARKED = 500;

/** A value that the chosen container does not get. */
export interface LostValue extends Origin {
  /** `shadowed by env`. */
  readonly label: string;
}

export interface Annotations {
  readonly findings: readonly Finding[];
  readonly lost: readonly LostValue[];
}

/** Names the winner by whatever tells it from the loser: its layer, or else its place. */
function labelOf(loser: Candidate, winner: Candidate | undefined, layers: readonly Layer[]): string {
  if (loser.fate !== 'shadowed' || !winner) return loser.fate;
  if (winner.layer !== loser.layer || winner.file === undefined)
    return `shadowed by ${layers.find(({ id }) => id === winner.layerId)?.title ?? winner.source}`;
  return `shadowed by ${winner.file === loser.file ? `line ${winner.line}` : placeText(winner)}`;
}

function lostValues({ ownEnv, unset, layers }: Container, inView: (at: Partial<Origin>) => boolean): LostValue[] {
  // One line can supply several variables, as a Service does. It is lost only if none of them wins.
  const winning = new Set(ownEnv.filter(({ winner }) => inView(winner)).map(({ winner }) => winner.line));
  const byLine = new Map<number, LostValue>();
  function add(candidate: Candidate, winner?: Candidate): void {
    const place = placeOf(candidate);
    if (!place || !inView(place) || winning.has(place.line) || candidate.holder?.kind === 'Service') return;
    byLine.set(place.line, { ...place, label: labelOf(candidate, winner, layers) });
  }
  for (const { winner, shadowed } of ownEnv) for (const candidate of shadowed) add(candidate, winner);
  for (const { candidates } of unset) for (const candidate of candidates) add(candidate);
  return [...byLine.values()];
}

/** What to draw on the lines `from` to `to` of a file. */
export function annotations(
  { report, container }: TaskContext,
  { file, from, to }: { file: string; from: number; to: number },
): Annotations {
  const inView = (at: Partial<Origin>): boolean =>
    at.file === file && (at.line ?? 0) <= to && from <= (at.endLine ?? 0);
  const findings = report.findings
    .filter((finding) => finding.file === file)
    .filter((finding, index) => index < ALWAYS_MARKED || inView(finding));
  return {
    // A finding about a whole namespace names thousands of containers, and a marker needs none of them.
    findings: findings.slice(0, MOST_MARKED).map(({ containers, ...finding }) => finding),
    lost: container ? lostValues(container, inView) : [],
  };
}

export interface KeyReach {
  readonly name: string;
  /** What it is a key of: `ConfigMap settings`. */
  readonly holder: string;
  readonly summary: string;
  /** The text that overrides it or switches it off. */
  readonly cause?: Origin;
  readonly uses: Slice<KeyUse>;
}

/** What the key at a position reaches: one of a chart's values, or else of a ConfigMap or Secret. */
export async function keyReach(
  { report }: TaskContext,
  { file, line, column, page }: { file: string; line: number; column: number; page: number },
): Promise<KeyReach | undefined> {
  const values =
    report.helm && (await import('../../engine/query/values-reach.ts')).valuesReachAt(report, file, line, column);
  if (values) {
    const { key, summary, uses } = values;
    return { name: key.path, holder: 'the values', summary, cause: key.cause, uses: sliceAround(uses, page) };
  }
  const reach = reachAt(report, file, line, column);
  if (!reach) return undefined;
  const { key, summary, uses } = reach;
  return { name: key.key, holder: `${key.kind} ${key.name}`, summary, uses: sliceAround(uses, page) };
}

/** Where a file lies in a kustomization's folder and the build does not read it, the files that the build lacks. */
export function unread(
  { report: { kustomize } }: TaskContext,
  { file }: { file: string },
): { lacking: string[] } | undefined {
  if (!kustomize || !isUnread(kustomize, file)) return undefined;
  // With several roots, the file is likelier to belong to another of them.
  return {
    lacking: kustomize.roots.length > 1 ? [] : kustomize.missing.filter((each) => /^\w[\w./-]*\.\w+$/.test(each)),
  };
}
