import { tasksOf } from '../worker/client.ts';

export const editorTasks = tasksOf<typeof import('./tasks.ts')>('editor');
