import { stringify } from 'yaml';
import { derived } from '../../../model/caches.ts';
import { defineRule, type Finding } from '../../../model/finding.ts';
import { entriesAt } from '../../../model/node.ts';
import { headOriginOf, originOf, placeText } from '../../../model/origin.ts';
import type { Container, ExpansionStep, Row, VarReference } from '../../../report.ts';
import { defaultFields, varsInNfs } from '../core/default-fields.ts';
import { originalId, type Resource, titleOf } from '../core/resources.ts';
import type { BuiltScalar } from '../core/scalars.ts';
import { isBuiltIn } from '../load/merge-keys.ts';
import { referencesIn } from '../patch/patch-traps.ts';
import type { Outcome } from './outcome.ts';
import { isCovered, type Occurrence, specPathOf, variableAt } from './survey.ts';

const notReplaced = defineRule(
  'var-not-replaced',
  'warning',
  'A `$(NAME)` stands in a field where neither kustomize nor the kubelet replaces it.',
  'Use a replacement, or name the field in a `varReference` file under `configurations`.',
);
const hidesVariable = defineRule(
  'var-hides-variable',
  'warning',
  'A kustomize var takes a `$(NAME)` that the container defines too.',
  'Rename the var, or write `$$(NAME)` for the container’s variable.',
);

type Fate = Pick<VarReference, 'fate' | 'reason' | 'mend'>;

const rowsByName = derived((rows: readonly Row[]) => new Map(rows.map((row) => [row.name, row])));

export function rowOf(container: Container | undefined, name: string | undefined): Row | undefined {
  if (!container || name === undefined) return undefined;
  return rowsByName(container.ownEnv).get(name);
}

/** What the kubelet made of a reference in `env`, `command` or `args`. */
function kubeletStep(occurrence: Occurrence, name: string): ExpansionStep | undefined {
  const { container, inContainer, node } = occurrence;
  const row = rowOf(container, variableAt(occurrence));
  const firstWord =
    inContainer[0] === 'args' ? (container?.command?.length ?? 0) : inContainer[0] === 'command' ? 0 : Number.NaN;
  const line = originOf(node)?.line;
  const text = row
    ? [row.winner, ...row.shadowed].find((each) => each.steps && each.line === line)
    : container?.words[firstWord + Number(inContainer[1])];
  return text?.steps?.find((step) => step.name === name);
}

const fieldText = ({ trail }: Occurrence): string =>
  trail
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`))
    .join('')
    .slice(1);

/** Says what became of each `$(NAME)` of a build. */
export class VarFates {
  readonly references: VarReference[] = [];
  readonly findings: Finding[] = [];
  readonly #build: Outcome;
  #holders: Map<string, Resource> | undefined;

  constructor(build: Outcome) {
    this.#build = build;
  }

  add(occurrence: Occurrence): void {
    const { node, object } = occurrence;
    if (node.type !== 'scalar') return;
    const { vars = [], text, secret }: BuiltScalar = node;
    const report = (name: string, place: typeof node.replaces, fate: Fate): void => {
      this.references.push({
        name,
        object: titleOf(object.id),
        field: fieldText(occurrence),
        ...originOf(place?.cause ?? node),
        ...fate,
      });
    };
    for (const name of vars) report(name, node.replaces, this.#replaced(occurrence, name, text));
    // In a secret, what looks like a reference is a piece of the secret.
    const isHidden = secret || (object.id.kind === 'Secret' && occurrence.trail[0] !== 'metadata');
    for (const name of new Set(referencesIn(text))) {
      const isName = !isHidden && /^[A-Za-z_][-.\w]*$/.test(name);
      if (isName || this.#build.gathered?.vars.has(name)) report(name, undefined, this.#left(occurrence, name));
    }
  }

  #replaced(occurrence: Occurrence, name: string, text: string): Fate {
    const { container, inContainer, node } = occurrence;
    const place = placeText(headOriginOf(this.#build.gathered?.vars.get(name)?.item));
    const variable = variableAt(occurrence);
    const own =
      variable !== name && /^(env|command|args)$/.test(`${inContainer[0]}`) ? rowOf(container, name) : undefined;
    if (
      container &&
      own?.winner.layer.startsWith('env') &&
      !(typeof own.value === 'string' && text.includes(own.value))
    ) {
      const summary = `kustomize replaces $(${name}) with the var at ${place}, so the container’s own ${name} is not used here.`;
      const at = originOf(node.replaces?.cause ?? node);
      this.findings.push(
        hidesVariable({
          at,
          summary,
          remedy: `For the container’s, write $$(${name}).`,
          variable,
          containers: [container.id],
        }),
      );
    }
    return { fate: 'kustomize', reason: `kustomize replaces it with the var at ${place}.` };
  }

  #left(occurrence: Occurrence, name: string): Fate {
    const { gathered, settings, run } = this.#build;
    const { object, node, container, inContainer } = occurrence;
    const step = kubeletStep(occurrence, name);
    const isMountOrProbe =
      inContainer.at(-1) === 'subPathExpr' || (/Probe$/.test(`${inContainer[0]}`) && inContainer[1] === 'exec');
    if ((step && step.outcome !== 'literal') || (isMountOrProbe && rowOf(container, name))) {
      const reason = step?.outcome === 'unknown' ? step.reason : `The kubelet expands it from the container’s ${name}.`;
      return { fate: 'kubelet', reason };
    }
    const isVar = gathered?.vars.has(name);
    const isListed = gathered && isCovered(gathered.fields.varReference, occurrence);
    const path = specPathOf(occurrence.trail);
    const isTooOld =
      path.endsWith('volumes/nfs/server') &&
      !varsInNfs.in(settings) &&
      isCovered(defaultFields({}, run.caches).varReference, occurrence);
    const byKustomize = !isVar
      ? `No kustomize var is named ${name}.`
      : isListed
        ? 'kustomize leaves it: it was escaped with $$, or the var is a map or a list.'
        : `kustomize replaces vars only in the fields that it lists, and ${isTooOld ? `before ${varsInNfs.from} ` : ''}this field of a ${object.id.kind} is not among them.`;
    const reason = `${byKustomize} ${step?.reason ?? 'The kubelet does not expand this field.'}`;
    const isVarLike = /^[A-Z_][A-Z\d_]*$/.test(name);
    const needsEntry = isVar && !isListed;
    const mend = needsEntry
      ? stringify({ varReference: [{ kind: object.id.kind, path }] })
      : isVar || isVarLike
        ? this.#replacement(occurrence, name)
        : undefined;
    const isStray =
      isVarLike &&
      !step &&
      !isMountOrProbe &&
      isBuiltIn(object.id, settings) &&
      !/^(data|metadata)\/|annotations|command|args|env\//.test(path);
    if (needsEntry || (!isVar && isStray)) {
      this.findings.push(
        notReplaced({
          at: originOf(node),
          summary: `$(${name}) stays as written in ${fieldText(occurrence)} of ${titleOf(object.id)}. ${reason}`,
          remedy: needsEntry
            ? `Name a file under configurations that holds varReference: [{kind: ${object.id.kind}, path: ${path}}].`
            : 'Write the value here, or copy it in with a replacement.',
          variable: variableAt(occurrence),
        }),
      );
    }
    return { fate: 'literal', reason, mend };
  }

  /** A replacement that fills the field, from a ConfigMap that has such a key if there is one. */
  #replacement({ object, trail, node }: Occurrence, name: string): string {
    this.#holders ??= new Map(
      this.#build.objects
        .filter(({ id }) => id.kind === 'ConfigMap')
        .flatMap((each) => [...entriesAt(each.node, 'data').keys()].map((key) => [key, each] as const)),
    );
    const holder = this.#holders.get(name);
    const path = trail.map((key) => (`${key}`.includes('.') ? `[${key}]` : key)).join('.');
    const isWhole = node.type === 'scalar' && node.text === `$(${name})`;
    return `replacements:
- source: {kind: ConfigMap, name: ${holder ? originalId(holder).name : 'YOUR-CONFIGMAP'}, fieldPath: data.${name}}
  targets:
  - select: {kind: ${object.id.kind}, name: ${originalId(object).name}}
    fieldPaths:
    - ${path}${isWhole ? '' : '\n    # This overwrites the whole text; options.delimiter and options.index pick a part.'}
`;
  }
}
