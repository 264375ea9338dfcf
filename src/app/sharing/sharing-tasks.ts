import { tasksOf } from '../worker/client.ts';

export const sharingTasks = tasksOf<typeof import('./tasks.ts')>('sharing');
