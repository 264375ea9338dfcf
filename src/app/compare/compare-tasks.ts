import { tasksOf } from '../worker/client.ts';

export const compareTasks = tasksOf<typeof import('./tasks.ts')>('compare');
