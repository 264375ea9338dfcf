import { defineRule, type Finding, type FindingDetails, type Rule } from '../model/finding.ts';
import { at, entriesAt, type Node, textAt } from '../model/node.ts';
import { headOriginOf, type Span } from '../model/origin.ts';
import type { CheckedSettings } from '../scenario.ts';
import { isUndecided } from './decode.ts';
import { annotationKey, labelKey, labelValue, type NameCheck } from './names.ts';

const invalidObject = defineRule(
  'invalid-object',
  'error',
  'The API server’s validation refuses an object.',
  'Correct the field that the message names. `kubectl apply --dry-run=server` gives the same refusal.',
);

type Advice = Partial<Pick<FindingDetails, 'summary' | 'remedy' | 'fixes' | 'variable' | 'severity'>> & {
  readonly rule?: Rule;
};

/** Collects the API server's complaints about one object, each with its field path as the real one prints it. */
export class Validator {
  readonly findings: Finding[] = [];
  readonly settings: CheckedSettings;
  readonly #subject: string;

  /** `subject` is the object as errors name it: `Deployment.apps "web"`. */
  constructor(subject: string, settings: CheckedSettings) {
    this.#subject = subject;
    this.settings = settings;
  }

  fail(
    where: Span | undefined,
    path: string,
    complaint: string,
    { rule = invalidObject, ...advice }: Advice = {},
  ): void {
    if (isUndecided(where)) return;
    this.findings.push(
      rule({
        at: headOriginOf(where),
        summary: `The API server refuses ${this.#subject} because of ${path}.`,
        realError: `${this.#subject} is invalid: ${path}: ${complaint}`,
        ...advice,
      }),
    );
  }

  required(parent: Node | undefined, path: string, advice?: Advice): void {
    this.fail(parent, path, 'Required value', { summary: `${this.#subject} needs ${path}.`, ...advice });
  }

  /** Checks a text that is already in hand, such as a map's key. */
  text(where: Span | undefined, path: string, text: string, check: NameCheck, advice?: Advice): void {
    const complaint = check(text);
    if (complaint) this.fail(where, path, `Invalid value: ${JSON.stringify(text)}: ${complaint}`, advice);
  }

  /** Checks a field that must be there. */
  name(parent: Node | undefined, path: string, key: string, check: NameCheck, advice?: Advice): void {
    const text = textAt(parent, key);
    if (!text) this.required(parent, `${path}.${key}`, advice);
    else if (check(text)) this.text(at(parent, key), `${path}.${key}`, text, check, advice);
  }

  oneOf(parent: Node | undefined, path: string, key: string, allowed: readonly string[]): void {
    const text = textAt(parent, key);
    if (!text || allowed.includes(text)) return;
    const supported = allowed.map((each) => `"${each}"`).join(', ');
    this.fail(at(parent, key), `${path}.${key}`, `Unsupported value: "${text}": supported values: ${supported}`);
  }

  /** Complains about each item whose name an earlier one, or `seen`, has. */
  uniqueNames(items: readonly Node[], path: string, seen = new Set<string>()): void {
    for (const [index, item] of items.entries()) {
      const name = textAt(item, 'name');
      if (!name) continue;
      if (seen.has(name)) this.fail(at(item, 'name'), `${path}[${index}].name`, `Duplicate value: "${name}"`);
      seen.add(name);
    }
  }

  labels(labels: Node | undefined, path: string): void {
    entriesAt(labels).forEach((value, key) => {
      this.text(value, path, key, labelKey);
      if (value.type === 'scalar') this.text(value, path, textAt(value) ?? '', labelValue);
    });
  }

  metadata(metadata: Node | undefined, path: string): void {
    this.labels(at(metadata, 'labels'), `${path}.labels`);
    for (const [key, value] of entriesAt(metadata, 'annotations')) {
      this.text(value, `${path}.annotations`, key, annotationKey);
    }
  }
}
