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

/** By its name alone, whether a folder's file is worth reading. `markers` are those of all builders. */
export const mayMatter = (path: string, markers: readonly string[]): boolean =>
  /\.(?:ya?ml|json)$/i.test(path) || markers.includes(baseName(path)) || isDockerfileName(path);

/** Whether a file that was read is a manifest, a builder's marker, a Dockerfile or an image's config. */
export function matters(path: string, text: string, markers: readonly string[]): boolean {
  if (markers.includes(baseName(path)) || isDockerfileName(path) || /"Env"\s*:/.test(text)) return true;
  if (WORKFLOW.test(path) || (TOOL_SETTINGS.test(text) && !OBJECT_BODY.test(text))) return false;
  return /\bapiVersion["']?\s*:/.test(text) && /\bkind["']?\s*:/.test(text);
}
