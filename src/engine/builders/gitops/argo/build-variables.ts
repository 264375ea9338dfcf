import { fixOf, replaceInside } from '../../../fixes/edits.ts';
import { stringNode } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import { at, contentOf, type Node, type Scalar, scalarAt } from '../../../model/node.ts';
import { originOf } from '../../../model/origin.ts';
import { concatAll, partsOf, unknown, type Value } from '../../../model/value.ts';
import { composed, withContent } from '../composed.ts';
import type { Step } from '../step.ts';

const dollarExpanded = defineRule(
  'argo-dollar-expanded',
  'warning',
  'Argo CD takes a `$name` for a build variable, and empties it.',
  'Write `$$` for a dollar sign that the program is to get.',
);

/** As Go's `os.Expand` reads them: in braces, one special character, or a word. A `${` that is not closed is dropped. */
const REFERENCE = /\$(\{[^}]*\}|\{|[*#$@!?\d-]|\w+)/;

function variable(step: Step, source: Node, name: string): Scalar | undefined {
  const { node } = step.subject;
  const fields: Readonly<Record<string, Node | undefined>> = {
    ARGOCD_APP_NAME: at(node, 'metadata', 'name'),
    ARGOCD_APP_NAMESPACE: at(step.spec, 'destination', 'namespace'),
    ARGOCD_APP_PROJECT_NAME: at(step.spec, 'project'),
    ARGOCD_APP_SOURCE_PATH: at(source, 'path'),
    ARGOCD_APP_SOURCE_REPO_URL: at(source, 'repoURL'),
    ARGOCD_APP_SOURCE_TARGET_REVISION: at(source, 'targetRevision'),
  };
  if (/^ARGOCD_APP_REVISION(?:_SHORT(?:_8)?)?$/.test(name))
    return stringNode(unknown(`${name}, the commit that is synced`));
  return Object.hasOwn(fields, name) ? (scalarAt(fields[name]) ?? stringNode('')) : undefined;
}

/** A text of a source with the build variables put in. `subject` is the variable that it may be the value of. */
export function expanded(step: Step, source: Node, scalar: Scalar, subject?: string): Scalar {
  if (!REFERENCE.test(scalar.text)) return scalar;
  const inputs: Scalar[] = [];
  let isEmptied = false;
  const expandOne = (reference: string): Value => {
    const name = reference.replace(/^\{|\}$/g, '');
    const found = variable(step, source, name);
    if (found) inputs.push(found);
    isEmptied ||= !found && name !== '$';
    return found ? contentOf(found) : name === '$' ? '$' : '';
  };
  const pieces = partsOf(contentOf(scalar)).flatMap((part): Value[] =>
    typeof part === 'string'
      ? part.split(REFERENCE).map((piece, index) => (index % 2 ? expandOne(piece) : piece))
      : [[part]],
  );
  if (isEmptied) {
    const edits = replaceInside(scalar, /(?<!\$)\$(?!\$|\{?ARGOCD_APP_)/g, '$$');
    step.say(
      dollarExpanded({
        at: originOf(scalar),
        summary: 'Argo CD expands each $name here as a build variable. It has none of this name, so that part is lost.',
        remedy: 'Write $$ for a dollar sign.',
        variable: subject,
        fixes: [scalar.derivation ? undefined : fixOf('Write $$', ...edits)],
      }),
    );
  }
  return composed(scalar, withContent(scalar, concatAll(pieces)), inputs);
}
