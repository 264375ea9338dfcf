import { encodeBase64 } from '../engine/model/base64.ts';
import type { Finding, Fix } from '../engine/model/finding.ts';
import { MASK } from '../engine/model/secrecy.ts';
import { concatAll, partsOf, sameValue, type Value, valueText } from '../engine/model/value.ts';
import type { Candidate, Container, ExpansionStep, JsonObject, Report, Row, Word } from '../engine/report.ts';
import { resolve } from '../engine/resolve.ts';
import type { Files, Scenario } from '../engine/scenario.ts';
import { type Redaction, redact } from './redact.ts';
import { Answers } from './redaction/answers.ts';
import { redactFiles } from './redaction/files.ts';
import { redactInline } from './redaction/inline.ts';
import { redactLines } from './redaction/lines.ts';
import { holdsSecret } from './redaction/names.ts';
import { strayNames, withoutNames } from './redaction/stray-names.ts';
import { PLACEHOLDER, Vault } from './redaction/vault.ts';

const mapText = (value: Value, change: (text: string) => string): Value =>
  concatAll(partsOf(value).map((part) => (typeof part === 'string' ? change(part) : [part])));

const byName = <T extends { readonly name: string }>(items: readonly T[] = []): Map<string, T> =>
  new Map(items.map((item) => [item.name, item]));

/**
 * Masks what the engine marks as secret, and whatever else a link would redact. For the latter each value is held
 * against its twin: the same value in the report of the redacted scenario.
 */
class Masker {
  readonly #vault = new Vault({});
  readonly #files: Files;
  readonly #redaction: Redaction | undefined;
  readonly #twins: ReadonlyMap<string, Container>;
  readonly #twinManifests: () => readonly JsonObject[];

  constructor(scenario: Scenario | undefined) {
    this.#files = scenario?.files ?? {};
    this.#redaction = scenario && redact(scenario);
    const twin = this.#redaction && resolve(this.#redaction.scenario);
    this.#twins = new Map(twin?.containers.map((container) => [container.id, container]));
    this.#twinManifests = () => twin?.manifests ?? [];
  }

  #scrub(text: string): string {
    const redacted = text.includes('\n') ? redactLines(text, this.#vault) : redactInline(text, this.#vault);
    return redacted.replace(PLACEHOLDER, MASK);
  }

  #value(value: Value, secret: boolean | undefined, twin: Value | undefined): Value {
    if (typeof value !== 'string' && value.every((part) => typeof part !== 'string')) return value;
    if (secret) return MASK;
    if (!this.#redaction || value === '' || (twin !== undefined && sameValue(value, twin))) {
      return mapText(value, (text) => this.#scrub(text));
    }
    return twin !== undefined && valueText(twin).search(PLACEHOLDER) >= 0
      ? mapText(twin, (text) => this.#scrub(text))
      : MASK;
  }

  #steps(
    steps: readonly ExpansionStep[],
    secret: boolean | undefined,
    twins?: readonly ExpansionStep[],
  ): ExpansionStep[] {
    return steps.map((step, index) => {
      const twin = twins?.[index];
      // What looks like a reference to nothing may be a piece of the password.
      const isPiece = step.outcome !== 'expanded' && (secret || (this.#redaction && twin?.text !== step.text));
      if (isPiece) return { text: MASK, outcome: step.outcome, value: MASK, secret: true, reason: 'It is masked.' };
      return { ...step, value: this.#value(step.value, secret || step.secret, twin?.value) };
    });
  }

  #candidate(candidate: Candidate, isNamed: boolean, twin: Candidate | undefined): Candidate {
    const { value, written, steps } = candidate;
    const secret = candidate.secret || (isNamed && !this.#redaction);
    return {
      ...candidate,
      value: this.#value(value, secret, twin?.value),
      ...(written !== undefined && { written: this.#value(written, secret, twin?.written) }),
      ...(steps && { steps: this.#steps(steps, secret, twin?.steps) }),
    };
  }

  #row(row: Row, twin: Row | undefined): Row {
    if (row.link) return row;
    const isNamed = holdsSecret(row.name);
    const winner = this.#candidate({ ...row.winner, ...(row.secret && { secret: true }) }, isNamed, twin?.winner);
    const shadowed = row.shadowed.map((each, index) => this.#candidate(each, isNamed, twin?.shadowed[index]));
    return { ...row, value: winner.value, winner, shadowed };
  }

  #word(word: Word, before: Word | undefined, twin: Word | undefined): Word {
    const flag = valueText(before?.value ?? '');
    const followsFlag = /^--?[\w.-]+$/.test(flag) && holdsSecret(flag) && !valueText(word.value).startsWith('--');
    const secret = word.secret || followsFlag;
    return {
      ...word,
      value: this.#value(word.value, secret, twin?.value),
      written: this.#value(word.written, secret, twin?.written),
      steps: this.#steps(word.steps, secret, twin?.steps),
    };
  }

  strayNames(report: Pick<Report, 'containers' | 'findings'>): string[] {
    return this.#redaction ? strayNames(report, this.#files, this.#redaction) : [];
  }

  container(container: Container): Container {
    const twin = this.#twins.get(container.id);
    const [twinRows, twinUnset] = [byName(twin?.ownEnv), byName(twin?.unset)];
    const ownEnv = container.ownEnv.map((row) => this.#row(row, twinRows.get(row.name)));
    const own = byName(ownEnv);
    const words = container.words.map((word, index) =>
      this.#word(word, container.words[index - 1], twin?.words[index]),
    );
    const valuesOf = (field: Word['field']): Value[] =>
      words.flatMap((word) => (word.field === field ? [word.value] : []));
    return {
      ...container,
      ...(container.command && { command: valuesOf('command') }),
      ...(container.args && { args: valuesOf('args') }),
      words,
      ownEnv,
      env: container.env.map((row) => own.get(row.name) ?? row),
      unset: container.unset.map(({ name, candidates }) => ({
        name,
        candidates: candidates.map((each, index) =>
          this.#candidate(each, holdsSecret(name), twinUnset.get(name)?.candidates[index]),
        ),
      })),
    };
  }

  /** A parser's message may quote the text that it stumbled over. What the redacted file still has may stay. */
  #withoutQuotes(finding: Finding): Finding {
    const kept = this.#redaction?.scenario.files[finding.file ?? ''] ?? '';
    const mask = (text: string): string =>
      text.replace(/"((?:[^"\\]|\\.)+)"/g, (quoted, inner) => (kept.includes(inner) ? quoted : `"${MASK}"`));
    const { message, summary, realError } = finding;
    return {
      ...finding,
      message: mask(message),
      summary: mask(summary),
      ...(realError && { realError: mask(realError) }),
    };
  }

  /** A fix's text may be moved from a secret line, or be a secret written anew. Only a scenario can rule that out. */
  findings(findings: readonly Finding[]): Finding[] {
    const secretLines = new Set(this.#redaction?.lines.map(({ file, line }) => `${file}:${line}`));
    const isHarmless = ({ edits }: Fix): boolean =>
      edits.every(({ file, line, endLine, text }) => {
        for (let at = line; at <= endLine; at += 1) if (secretLines.has(`${file}:${at}`)) return false;
        return this.#redaction !== undefined && this.#scrub(text) === text;
      });
    const mask = (fix: Fix): Fix => ({
      ...fix,
      edits: fix.edits.map((edit) => ({ ...edit, text: edit.text && MASK })),
    });
    return findings.map((given) => {
      const finding = secretLines.has(`${given.file}:${given.line}`) ? this.#withoutQuotes(given) : given;
      const isNamed = holdsSecret(finding.variable ?? '');
      const fixes = finding.fixes?.map((fix) => (!isNamed && isHarmless(fix) ? fix : mask(fix)));
      return fixes ? { ...finding, fixes } : finding;
    });
  }

  manifests(report: Report): JsonObject[] {
    const sources = this.#redaction?.scenario.redacted ? this.#twinManifests() : report.manifests;
    const files = Object.fromEntries(sources.map((object, index) => [`${index}.json`, JSON.stringify(object)]));
    const vault = new Vault(files);
    // Built objects have no lines, so a secret that a replacement copied can only be known by its text.
    const secrets = new Set(this.#redaction ? [] : secretTexts(report));
    const encoded = encodeBase64('REDACTED-');
    const mask = (_key: string, value: unknown): unknown => {
      if (typeof value !== 'string') return value;
      if (secrets.has(value) || value.startsWith(encoded) || value.startsWith(encodeBase64('{"redacted":')))
        return MASK;
      return value.replace(PLACEHOLDER, MASK);
    };
    return Object.values(redactFiles(files, vault, new Answers(), new Set())).map((text) => {
      try {
        return JSON.parse(text, mask) as JsonObject;
      } catch {
        return { masked: MASK };
      }
    });
  }
}

function secretTexts({ containers }: Report): string[] {
  const candidates = containers.flatMap(({ ownEnv }) => ownEnv.flatMap((row) => [row.winner, ...row.shadowed]));
  return candidates
    .flatMap(({ secret, written, value }) => (secret ? [valueText(written ?? value)] : []))
    .filter((text) => text.length >= 6);
}

/** A copy of one container with its secret values masked. See `maskReport`. */
export function maskContainer(container: Container, scenario?: Scenario): Container {
  const masker = new Masker(scenario);
  return withoutNames(masker.container(container), masker.strayNames({ containers: [container], findings: [] }));
}

/**
 * A plain copy of a report with every secret value masked. Given the report's scenario, it holds nothing that a
 * redacted link would leave out; without it, only what the report itself shows to be secret is masked.
 */
export function maskReport(report: Report, scenario?: Scenario): Report {
  const masker = new Masker(scenario);
  const strays = masker.strayNames(report);
  return {
    ...report,
    containers: report.containers.map((container) => withoutNames(masker.container(container), strays)),
    findings: masker.findings(withoutNames(report.findings, strays)),
    manifests: masker.manifests(report),
  };
}
