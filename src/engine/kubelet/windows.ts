import { booleanAt, itemsAt, type MapNode, textAt } from '../model/node.ts';
import type { Note } from '../report.ts';
import { type ImageVariable, isWindowsImage } from '../runtime/variable.ts';

const OS_LABELS = ['kubernetes.io/os', 'beta.kubernetes.io/os'];
const BUILD_LABEL = 'node.kubernetes.io/windows-build';

export const WINDOWS_NOTE: Note = {
  title: 'Windows',
  text: 'The runtime adds no PATH, HOME or HOSTNAME. Windows sets Path, COMPUTERNAME, USERPROFILE and more from the image’s registry, and these are not listed. To Windows, names that differ only in case are one.',
};

function needsWindowsNode(spec: MapNode): boolean {
  if (!spec.entries.has('affinity') && !spec.entries.has('nodeSelector')) return false;
  const required = ['affinity', 'nodeAffinity', 'requiredDuringSchedulingIgnoredDuringExecution', 'nodeSelectorTerms'];
  const terms = itemsAt(spec, ...required).map((term) =>
    itemsAt(term, 'matchExpressions').some(
      (each) =>
        OS_LABELS.includes(textAt(each, 'key') ?? '') &&
        textAt(each, 'operator') === 'In' &&
        itemsAt(each, 'values').every((value) => textAt(value) === 'windows'),
    ),
  );
  return (
    (terms.length > 0 && terms.every(Boolean)) ||
    OS_LABELS.some((label) => textAt(spec, 'nodeSelector', label) === 'windows') ||
    textAt(spec, 'nodeSelector', BUILD_LABEL) !== undefined
  );
}

/** Whether the pod, its choice of nodes or the container's image says that it runs on Windows. */
export function runsOnWindows(spec: MapNode, container: MapNode, image: readonly ImageVariable[] | undefined): boolean {
  const stated = textAt(spec, 'os', 'name');
  if (stated) return stated === 'windows';
  return (
    needsWindowsNode(spec) ||
    [spec, container].some((each) => booleanAt(each, 'securityContext', 'windowsOptions', 'hostProcess')) ||
    isWindowsImage(textAt(container, 'image') ?? '', image)
  );
}
