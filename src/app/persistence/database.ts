import { createStore, delMany, getMany, keys, promisifyRequest, type UseStore } from 'idb-keyval';

let opened: UseStore | undefined;

/** Opened on first use, so that an embed never creates the database. */
function store(): UseStore {
  opened ??= createStore('whyenv', 'work');
  return opened;
}

/** Storage that is blocked holds nothing. The first save then tells the reader. */
async function orNothing<Value>(read: () => Promise<Value[]>): Promise<Value[]> {
  try {
    return await read();
  } catch {
    return [];
  }
}

export const namesUnder = async (prefix: string): Promise<string[]> =>
  (await orNothing(() => keys<string>(store()))).filter((name) => name.startsWith(prefix));

export const readValues = <Value>(names: string[]): Promise<(Value | undefined)[]> =>
  orNothing(() => getMany<Value>(names, store()));

export const writeValues = (entries: readonly (readonly [name: string, value: unknown])[]): Promise<void> =>
  store()('readwrite', (values) => {
    for (const [name, value] of entries) values.put(value, name);
    // A transaction that is left to commit by itself is dropped when the page unloads.
    values.transaction.commit();
    return promisifyRequest(values.transaction);
  });

export const deleteValues = (names: string[]): Promise<void> => delMany(names, store());
