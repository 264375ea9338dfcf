import type { Report } from '../engine/report.ts';
import { isDockerfileName } from '../engine/runtime/names.ts';

/** True where a file counts for nothing: it lies in a kustomization's folder, and the build does not read it. */
export function isUnread(kustomize: Report['kustomize'], file: string): boolean {
  if (!kustomize || kustomize.failed || kustomize.files.includes(file) || isDockerfileName(file)) return false;
  return kustomize.folders.some((folder) => folder === '.' || file.startsWith(`${folder}/`));
}
