import type { ScenarioFile } from '../../model/file-set.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import type { Manifest } from '../../model/manifest.ts';
import { type Read, readManifests } from '../../read/read-manifests.ts';
import { isImageFile } from '../../runtime/image-files.ts';
import type { BuildContext } from '../builder.ts';

const notRead = defineRule(
  'file-not-read',
  'info',
  'A file is no manifest, and nothing refers to it.',
  'If it should count, name it in a kustomization, or give it an `apiVersion` and a `kind`.',
);

/** Whatever a file is called, `kubectl apply -f` reads it; but people also drop whole folders. */
const isManifest = (path: string, text: string): boolean =>
  /\.(?:ya?ml|json)$|(?:^|\/)[^./]*$/i.test(path) ||
  (!/\.(?:md|mdx|rst|sh)$/i.test(path) && /^\uFEFF?(?:apiVersion|kind): /m.test(text));

const skipped = (file: string, summary: string): Finding =>
  notRead({ at: { file, line: 1, column: 1, endLine: 1, endColumn: 1 }, summary });

/** Reads files as `kubectl apply -f` does. `isBesideBuild` is true for those that stand beside another builder's. */
export function readPlainFiles(files: readonly ScenarioFile[], context: BuildContext, isBesideBuild: boolean): Read {
  const { settings, caches } = context;
  const isOneOfMany = context.files.files.size > 1;
  const manifests: Manifest[] = [];
  const findings: Finding[] = [];
  for (const { name, text } of files) {
    if (isImageFile(name, text)) continue;
    if (isOneOfMany && !isManifest(name, text)) {
      if (!isBesideBuild) findings.push(skipped(name, 'This file is no manifest, and no kustomization refers to it.'));
      continue;
    }
    const read = readManifests(name, text, settings.complete, caches);
    const isOther =
      read.manifests.length === 0 &&
      read.findings.length > 0 &&
      read.findings.every(({ rule }) => rule === 'not-an-object');
    if (isOther && isOneOfMany && (isBesideBuild || !settings.complete) && !/^"?(?:apiVersion|kind)\b/m.test(text)) {
      findings.push(skipped(name, 'This file holds no Kubernetes object, so it is left out.'));
      continue;
    }
    for (const manifest of read.manifests) manifests.push(manifest);
    for (const finding of read.findings) findings.push(finding);
  }
  return { manifests, findings };
}
