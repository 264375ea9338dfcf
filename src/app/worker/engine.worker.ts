import { expose } from 'comlink';
import { loadBuilders } from './builders.ts';
import type { EngineApi, TaskContext } from './protocol.ts';
import { Session } from './session.ts';

type Tasks = Record<string, (context: TaskContext, args: unknown) => unknown>;

const areas = import.meta.glob<Tasks>('../*/tasks.ts');
const session = new Session();

const api: EngineApi = {
  async update(update) {
    const files = Object.fromEntries((update.files ?? []).map(([path, text]) => [path, text ?? '']));
    await loadBuilders({ files, settings: update.settings });
    return session.update(update);
  },
  async runTask(area, name, args) {
    const task = (await areas[`../${area}/tasks.ts`]?.())?.[name];
    if (!task) throw new Error(`src/app/${area}/tasks.ts exports no ${name}.`);
    return task(session.context, args);
  },
};

expose(api);
