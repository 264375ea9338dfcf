/** `items.flatMap(listOf)`. Node 20's own takes a microsecond for each item, which shows where there are many. */
export function flatMap<Item, Result>(
  items: readonly Item[],
  listOf: (item: Item, index: number) => readonly Result[],
): Result[] {
  const all: Result[] = [];
  for (let index = 0; index < items.length; index += 1) {
    const list = listOf(items[index] as Item, index);
    for (let inner = 0; inner < list.length; inner += 1) all.push(list[inner] as Result);
  }
  return all;
}

/** `lists.flat()`, for the same reason. */
export const flat = <Item>(lists: readonly (readonly Item[])[]): Item[] => flatMap(lists, (list) => list);

/** `map`, which gives the same array where no item changes. */
export function mapKeeping<Item>(items: readonly Item[], change: (item: Item) => Item): readonly Item[] {
  let changed: Item[] | undefined;
  for (let index = 0; index < items.length; index += 1) {
    const item = change(items[index] as Item);
    if (item === items[index]) continue;
    changed ??= [...items];
    changed[index] = item;
  }
  return changed ?? items;
}
