import { isKustomizationName } from '../engine/builders/kustomize/detect.ts';
import { baseName } from '../engine/model/paths.ts';
import { isDockerfileName } from '../engine/runtime/names.ts';

const SKIPPED_FOLDERS = new Set(['.git', '.hg', '.svn', 'node_modules', '.terraform', '.venv']);

export const isSkippedFolder = (name: string): boolean => SKIPPED_FOLDERS.has(name);

export const isChartFile = (path: string): boolean => baseName(path) === 'Chart.yaml';

/** A workflow's scripts may quote manifests. */
const WORKFLOW = /(?:^|\/)\.github\/workflows\//;
/** Skaffold's and Talos's settings, and a kubeconfig, have the form of an object and are none. */
const TOOL_SETTINGS = /^apiVersion: *["']?(?:skaffold\/|v1alpha1\b)|^kind: *["']?Config["']?\s*$/m;
const OBJECT_BODY = /^(?:spec|data|stringData|items):/m;

/** By its name alone, whether a folder's file is worth reading. */
export const mayMatter = (path: string): boolean =>
  /\.(?:ya?ml|json)$/i.test(path) || isKustomizationName(path) || isDockerfileName(path);

/** Whether a file that was read is a manifest, a kustomization, a Chart.yaml, a Dockerfile or an image's config. */
export function matters(path: string, text: string): boolean {
  if (isKustomizationName(path) || isChartFile(path) || isDockerfileName(path) || /"Env"\s*:/.test(text)) return true;
  if (WORKFLOW.test(path) || (TOOL_SETTINGS.test(text) && !OBJECT_BODY.test(text))) return false;
  return /\bapiVersion["']?\s*:/.test(text) && /\bkind["']?\s*:/.test(text);
}
