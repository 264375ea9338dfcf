import type { Scenario, Settings } from '../engine/scenario.ts';

/** What a question is about: a variable of the view's container, or a field of a built manifest. */
export type Subject =
  { readonly variable: string } | { readonly kind: string; readonly path: readonly (string | number)[] };

/** One edit or switch that changes a lesson's answer. */
export interface Twist {
  /** For a button: `Turn Service links off`. */
  readonly label: string;
  /** Replaces the first `from` in a file. */
  readonly edit?: { readonly file: string; readonly from: string; readonly to: string };
  /** Laid over the scenario's settings. */
  readonly settings?: Settings;
  /** The answer afterwards. */
  readonly answer: string;
  readonly explanation: string;
}

/** A small scenario with one question. In its sentences, text between backticks is code. */
export interface Lesson {
  /** Stable: the lesson's address is `#lesson=<id>`. */
  readonly id: string;
  /** It does not give the answer away. */
  readonly title: string;
  /** Its heading in the gallery. */
  readonly topic: 'Kubernetes' | 'kustomize' | 'Helm' | 'Flux and Argo CD' | 'Operators and webhooks';
  /** A sentence or two that set the scene. */
  readonly intro: string;
  /** Its `view` names the container, the row and the file to show. */
  readonly scenario: Scenario;
  readonly question: string;
  readonly subject: Subject;
  /** Values as the table prints them, or `NOT_SET` or `EMPTY`. */
  readonly choices: readonly string[];
  /** One of `choices`. */
  readonly answer: string;
  readonly explanation: string;
  readonly twist: Twist;
}

export const NOT_SET = '(not set)';
export const EMPTY = '(empty)';

/** The scenario after a twist, or undefined where the reader has changed the text that the twist edits. */
export function applyTwist(scenario: Scenario, { edit, settings }: Twist): Scenario | undefined {
  const switched = settings ? { ...scenario, settings: { ...scenario.settings, ...settings } } : scenario;
  if (!edit) return switched;
  const text = scenario.files[edit.file];
  if (!text?.includes(edit.from)) return undefined;
  // A function, because `$$` and `$(` are ordinary text here.
  return { ...switched, files: { ...scenario.files, [edit.file]: text.replace(edit.from, () => edit.to) } };
}
