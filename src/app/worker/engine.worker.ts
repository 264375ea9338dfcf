import { expose } from 'comlink';
import { mayBeKustomization } from '../../engine/builders/kustomize/detect.ts';
import type { EngineApi, TaskContext } from './protocol.ts';
import { Session } from './session.ts';

type Tasks = Record<string, (context: TaskContext, args: unknown) => unknown>;

const areas = import.meta.glob<Tasks>('../*/tasks.ts');
const session = new Session();

const api: EngineApi = {
  async update(update) {
    if (update.files?.some(([path, text]) => mayBeKustomization(path, text ?? ''))) {
      session.kustomize ??= await import('../../engine/builders/kustomize/index.ts');
    }
    return session.update(update);
  },
  async runTask(area, name, args) {
    const task = (await areas[`../${area}/tasks.ts`]?.())?.[name];
    if (!task) throw new Error(`src/app/${area}/tasks.ts exports no ${name}.`);
    return task(session.context, args);
  },
};

expose(api);
