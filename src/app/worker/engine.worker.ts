import { expose } from 'comlink';
import type { EngineApi, TaskContext } from './protocol.ts';
import { Session } from './session.ts';

type Tasks = Record<string, (context: TaskContext, args: unknown) => unknown>;

const areas = import.meta.glob<Tasks>('../*/tasks.ts');
const session = new Session();

const api: EngineApi = {
  update: (update) => session.update(update),
  async runTask(area, name, args) {
    const task = (await areas[`../${area}/tasks.ts`]?.())?.[name];
    if (!task) throw new Error(`src/app/${area}/tasks.ts exports no ${name}.`);
    return task(session.context, args);
  },
};

expose(api);
