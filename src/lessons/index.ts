import { KUBERNETES_LESSONS } from './kubernetes.ts';
import type { Lesson } from './lesson.ts';

export { applyTwist, type Lesson, type Twist } from './lesson.ts';

/** In teaching order. */
export const LESSONS: readonly Lesson[] = [...KUBERNETES_LESSONS];
