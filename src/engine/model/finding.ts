import type { Origin } from './origin.ts';

export type Severity = 'error' | 'warning' | 'info';

/** Replaces a range with `text`, whose line breaks are LF. */
export interface TextEdit extends Origin {
  readonly text: string;
}

/** A mechanical remedy. The ranges of its edits do not overlap, and all refer to the text before any edit. */
export interface Fix {
  readonly title: string;
  readonly edits: readonly TextEdit[];
}

/** Something to tell the user. No part of it quotes a secret value. */
export interface Finding extends Partial<Origin> {
  readonly rule: string;
  readonly severity: Severity;
  /** `summary`, `realError` and `remedy` in one text. */
  readonly message: string;
  /** What is wrong, and why. */
  readonly summary: string;
  /** What the real program prints. */
  readonly realError?: string;
  /** The way out. */
  readonly remedy?: string;
  /** The variable that it is about. */
  readonly variable?: string;
  /** The ids of the containers that it is about. Absent where it is about a file or the whole scenario. */
  readonly containers?: readonly string[];
  readonly fixes?: readonly Fix[];
  /** Other places that it is about, such as the values line behind a template's failure. `summary` names them too. */
  readonly related?: readonly Origin[];
}

export interface FindingDetails {
  readonly at: Origin | undefined;
  readonly summary: string;
  readonly realError?: string;
  readonly remedy?: string;
  readonly variable?: string;
  readonly containers?: readonly string[];
  readonly related?: readonly Origin[];
  /** A fix that cannot be made for this text may be given as undefined. */
  readonly fixes?: readonly (Fix | undefined)[];
  /** Departs from the rule's usual severity. */
  readonly severity?: Severity;
}

export interface RuleInfo {
  /** Stable across releases. */
  readonly name: string;
  readonly severity: Severity;
  /** One sentence, for the list of rules in the docs and in SARIF. */
  readonly about: string;
  /** What to do about any of its findings, in Markdown. A finding's `remedy` fits its own case. */
  readonly help: string;
}

export type Rule = (details: FindingDetails) => Finding;

const rules: RuleInfo[] = [];

/** Declares a rule beside the code that detects it, and returns the function that makes its findings. */
export function defineRule(name: string, usualSeverity: Severity, about: string, help: string): Rule {
  rules.push({ name, severity: usualSeverity, about, help });
  return ({ at, severity = usualSeverity, fixes, ...details }) => {
    const { summary, realError, remedy } = details;
    const message = [summary, remedy, realError && `The real error: ${realError}`].filter(Boolean).join(' ');
    const possible = fixes?.filter((fix) => fix !== undefined);
    return { rule: name, severity, message, ...at, ...details, ...(possible?.length ? { fixes: possible } : {}) };
  };
}

/** Every rule of the engine, by name. */
export const listRules = (): RuleInfo[] => rules.toSorted((a, b) => (a.name < b.name ? -1 : 1));

export const inputLimit = defineRule(
  'input-limit',
  'error',
  'The input is past one of the stated limits.',
  'Take one folder, namespace or workload at a time.',
);
