import { mapNode } from '../../../model/build.ts';
import { contentOf, isNull, type MapNode, type Scalar, textOf } from '../../../model/node.ts';
import type { Span } from '../../../model/origin.ts';
import { withheldAsUnknown } from '../../../model/withheld.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readEmbedded } from '../../../read/documents.ts';
import { decryptedDocument, isEncryptedFile } from '../../../read/sops.ts';
import type { Step } from '../step.ts';

/** The values that a string holds as YAML, or nothing where its text is unknown. `what` names it for the user. */
export function embeddedValues(step: Step, scalar: Scalar, what: string, place: Span): MapNode | undefined {
  const content = withheldAsUnknown(contentOf(scalar));
  const isEncrypted = isEncryptedFile(textOf(scalar));
  if (!isEncrypted && typeof content === 'object' && content.every((part) => typeof part !== 'string' || !part.trim()))
    return step.doubt(place, `The content of ${what} is not known, and may change any value of ${step.who}.`, what);
  const [document] = readEmbedded(
    isEncrypted ? { ...scalar, parts: undefined } : scalar,
    kubectlDialect,
    step.context.caches,
  );
  const { root, problem } = document ?? {};
  if (problem) step.fail(problem, `${what} is no valid YAML. ${problem.text}`);
  if (!root || isNull(root)) return mapNode([], scalar);
  if (root.type !== 'map')
    step.fail(root, `${what} has to be a map of values.`, { remedy: 'For a single value, use targetPath.' });
  return decryptedDocument(root, what);
}
