import { expose } from 'comlink';
import { defaultEngine } from '../../engine/resolve.ts';
import { sizeOf } from '../state/files.ts';
import { buildersToLoad, loadBuilders } from './builders.ts';
import type { EngineApi, TaskContext } from './protocol.ts';
import { Session } from './session.ts';
import { loadWholeEngine, withoutWholeEngine } from './stand-ins.ts';

type Tasks = Record<string, (context: TaskContext, args: unknown) => unknown>;

const areas = import.meta.glob<Tasks>('../*/tasks.ts');
/** A longer input is not worth the risk of reading it twice. In characters. */
const MOST_TRIED = 20_000;
let session: Session | undefined;

const api: EngineApi = {
  async update(update) {
    const files = Object.fromEntries((update.files ?? []).map(([path, text]) => [path, text ?? '']));
    const scenario = { files, settings: update.settings };
    if (!session && sizeOf(files) <= MOST_TRIED && buildersToLoad(scenario).length === 0) {
      const first = new Session();
      const reply = withoutWholeEngine(() => first.update(update));
      if (reply) {
        session = first;
        return reply;
      }
      // What was being worked out when a stand-in threw may be half done.
      defaultEngine.caches.clear();
    }
    await loadWholeEngine();
    await loadBuilders(scenario);
    session ??= new Session();
    return session.update(update);
  },
  async runTask(area, name, args) {
    await loadWholeEngine();
    const task = (await areas[`../${area}/tasks.ts`]?.())?.[name];
    if (!task) throw new Error(`src/app/${area}/tasks.ts exports no ${name}.`);
    return task((session ?? new Session()).context, args);
  },
};

expose(api);
