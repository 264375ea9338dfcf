import type { Build, buildKustomize, summarizeBuild } from '../builders/kustomize/index.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import type { Manifest } from '../model/manifest.ts';
import { readManifests } from '../read/read-manifests.ts';
import { isImageFile } from '../runtime/images.ts';
import type { CheckedSettings, Files } from '../scenario.ts';

const notRead = defineRule('file-not-read', 'info', 'A file is no manifest, and nothing refers to it.');

export interface KustomizeStage {
  readonly buildKustomize: typeof buildKustomize;
  readonly summarizeBuild: typeof summarizeBuild;
}

export interface Input {
  /** What `kubectl apply` is given: the kustomize build or, without one, the files' objects. */
  readonly applied: readonly Manifest[];
  /** Objects in files beside a kustomize tree. They stand for what the cluster already holds. */
  readonly present: readonly Manifest[];
  readonly build?: Build;
  readonly findings: readonly Finding[];
}

/** Whatever a file is called, `kubectl apply -f` reads it; but people also drop whole folders. */
const isManifest = (path: string, text: string): boolean =>
  /\.(?:ya?ml|json)$|(?:^|\/)[^./]*$/i.test(path) ||
  (!/\.(?:md|mdx|rst|sh)$/i.test(path) && /^\uFEFF?(?:apiVersion|kind): /m.test(text));

const skipped = (file: string, summary: string): Finding =>
  notRead({ at: { file, line: 1, column: 1, endLine: 1, endColumn: 1 }, summary });

export function readFiles(files: Files, settings: CheckedSettings, kustomize: KustomizeStage | undefined): Input {
  const build = kustomize?.buildKustomize(files, settings);
  const paths = Object.keys(files);
  const manifests: Manifest[] = [];
  const findings = [...(build?.findings ?? [])];
  for (const path of build?.looseFiles ?? paths) {
    const text = files[path] ?? '';
    if (isImageFile(path, text)) continue;
    if (paths.length > 1 && !isManifest(path, text)) {
      if (!build) findings.push(skipped(path, 'This file is no manifest, and no kustomization refers to it.'));
      continue;
    }
    const read = readManifests(path, text, settings.complete);
    const isOther =
      read.manifests.length === 0 &&
      read.findings.length > 0 &&
      read.findings.every(({ rule }) => rule === 'not-an-object');
    if (isOther && paths.length > 1 && (build || !settings.complete) && !/^"?(?:apiVersion|kind)\b/m.test(text)) {
      findings.push(skipped(path, 'This file holds no Kubernetes object, so it is left out.'));
      continue;
    }
    for (const manifest of read.manifests) manifests.push(manifest);
    for (const finding of read.findings) findings.push(finding);
  }
  return build
    ? { applied: build.manifests, present: manifests, build, findings }
    : { applied: manifests, present: [], findings };
}
