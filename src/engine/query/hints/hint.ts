import type { Origin } from '../../model/origin.ts';
import type { Container, Report } from '../../report.ts';

export type HintKind =
  | 'lost'
  | 'finding'
  | 'switched-off'
  | 'not-read'
  | 'hard-coded'
  | 'env-key'
  | 'slip'
  | 'mention'
  | 'prefix'
  | 'renamed'
  | 'spelling'
  | 'service'
  | 'unreferenced'
  | 'inside-value'
  | 'other-namespace'
  | 'other-container'
  | 'not-rendered'
  | 'not-provided'
  | 'image';

/** One likely reason why a name is not set. Its origin is the text to look at. It quotes no value. */
export interface Hint extends Partial<Origin> {
  readonly kind: HintKind;
  readonly text: string;
  /** A name that is set: in the container that was asked about, or else in `container`. */
  readonly variable?: string;
  /** The id of another container. */
  readonly container?: string;
}

export interface Question {
  readonly report: Report;
  readonly container: Container;
  readonly name: string;
}

/** Hints of one kind past this many say nothing new. */
export const MOST_OF_A_KIND = 3;

/** What is left of a name without its case, its separators and a shell's `export`. */
export const skeletonOf = (name: string): string =>
  name
    .replace(/^export\s+/, '')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toUpperCase();
