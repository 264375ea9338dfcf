import { tasksOf } from '../worker/client.ts';

export const realityTasks = tasksOf<typeof import('./tasks.ts')>('reality');
