import { mapNode } from '../../../model/build.ts';
import { derived } from '../../../model/caches.ts';
import { defineRule, inputLimit } from '../../../model/finding.ts';
import { isNull, type MapNode } from '../../../model/node.ts';
import { headOriginOf, originOf, type SourceText } from '../../../model/origin.ts';
import type { Releases } from '../../../model/release.ts';
import { withCause } from '../../../read/causes.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import type { Document } from '../../../read/document.ts';
import { readDocuments } from '../../../read/documents.ts';
import { decryptedDocument } from '../../../read/sops.ts';
import { HelmFailure } from '../failure.ts';
import { helm4 } from '../releases.ts';

export const invalidValues = defineRule(
  'helm-invalid-values',
  'error',
  'Helm cannot read a values file or a `--set`.',
  'Mend the YAML at that line. In a `--set`, put a backslash before a comma in a value, or use `--set-literal`.',
);

export const valuesDocuments = derived(({ file, text }: SourceText): readonly Document[] =>
  readDocuments(file, text, kubectlDialect),
);

/** As the helm-secrets plugin hands an encrypted file to Helm. */
const decryptedValues = derived((root: MapNode): MapNode => decryptedDocument(root, root.source?.file ?? 'the values'));

function rootOf({ root, problem, source }: Document): MapNode {
  if (problem?.kind === 'limit')
    throw new HelmFailure(inputLimit({ at: originOf(problem), summary: `This document is refused. ${problem.text}` }));
  if (problem) {
    const named = withCause(problem, source);
    const remedy = /(?:^|: |- ) *\{\{/m.test(source.text) ? 'A value that begins with {{ needs quotes.' : undefined;
    throw new HelmFailure(
      invalidValues({ at: originOf(named), summary: `Helm cannot read these values. ${named.text}`, remedy }),
    );
  }
  if (!root || isNull(root)) return mapNode([]);
  if (root.type === 'map') return decryptedValues(root);
  const summary = `A values file has to be a map of keys, and this is ${root.type === 'list' ? 'a list' : 'plain text'}.`;
  throw new HelmFailure(invalidValues({ at: headOriginOf(root), summary }));
}

/** The documents of a values file that Helm reads, weakest first. */
export const readValues = (source: SourceText, releases: Releases): MapNode[] =>
  valuesDocuments(source)
    .slice(0, helm4.in(releases) ? undefined : 1)
    .map(rootOf);
