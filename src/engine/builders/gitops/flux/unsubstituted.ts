import { defineRule, type Finding } from '../../../model/finding.ts';
import { placeOf } from '../../../model/origin.ts';
import { valueText } from '../../../model/value.ts';
import type { Row } from '../../../report.ts';
import type { Link } from '../chain.ts';

const notSubstituted = defineRule(
  'flux-not-substituted',
  'warning',
  'A `${VAR}` arrives as it is written: no Kustomization substitutes it.',
  'Give the Kustomization that applies the object a `postBuild` of its own. A child does not inherit one.',
);

const REFERENCE = /\$\{([A-Za-z_]\w*)(?:\}|:?[=-])/;

/**
 * Explains a `${NAME}` that is left in a row. `links` are the chain that leads to it, innermost first, and
 * `known` are the variables of all Kustomizations. `lineOf` gives the text that the value was written as.
 */
export function unsubstitutedFinding(
  row: Row & { readonly variable?: string },
  links: readonly Link[],
  known: ReadonlySet<string>,
  lineOf: (file: string, line: number) => string,
): Finding | undefined {
  const name = REFERENCE.exec(valueText(row.value))?.[1];
  const at = placeOf(row.winner);
  const [nearest, ...outer] = links.filter(({ subject }) => subject.kind === 'Kustomization');
  if (!name || !at || !nearest || (row.secret && !known.has(name)) || lineOf(at.file, at.line).includes('$${'))
    return undefined;
  const details = { at, variable: row.variable ?? row.name };
  if (nearest.outcome.variables) {
    if (!nearest.outcome.variables.has(name)) return undefined;
    const summary = `\${${name}} arrives as it is written. Kustomization ${nearest.subject.name} has that variable, but does not substitute here: never in a chart’s own files, in base64, in another variable’s value or in an exempt object.`;
    return notSubstituted({
      ...details,
      summary,
      remedy: 'Write it in the HelmRelease’s values, in a ConfigMap or under stringData.',
    });
  }
  const parent = outer.find(({ outcome }) => outcome.variables?.has(name));
  const inherited = parent ? `, and those of its parent ${parent.subject.name} are not inherited` : '';
  return notSubstituted({
    ...details,
    // A program may well expand it by itself.
    severity: known.has(name) ? undefined : 'info',
    summary: `\${${name}} arrives as it is written: Kustomization ${nearest.subject.name} has no variables${inherited}.`,
    remedy: `If Flux is meant to fill it in, give ${nearest.subject.name} a postBuild of its own.`,
  });
}
