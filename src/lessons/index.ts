import { GITOPS_LESSONS } from './gitops.ts';
import { HELM_LESSONS } from './helm.ts';
import { KUBERNETES_LESSONS } from './kubernetes.ts';
import { KUSTOMIZE_LESSONS } from './kustomize.ts';
import type { Lesson } from './lesson.ts';
import { SYSTEM_LESSONS } from './systems.ts';

export { applyTwist, type Lesson, type Twist } from './lesson.ts';

/** In teaching order. */
export const LESSONS: readonly Lesson[] = [
  ...KUBERNETES_LESSONS,
  ...KUSTOMIZE_LESSONS,
  ...HELM_LESSONS,
  ...GITOPS_LESSONS,
  ...SYSTEM_LESSONS,
];
