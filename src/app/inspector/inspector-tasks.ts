import { tasksOf } from '../worker/client.ts';

export const inspectorTasks = tasksOf<typeof import('./tasks.ts')>('inspector');
