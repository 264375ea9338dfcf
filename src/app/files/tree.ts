import { byText } from '../../engine/model/prose.ts';

/** One line of the file tree. A folder's path ends in `/`. */
export interface TreeLine {
  readonly path: string;
  readonly name: string;
  readonly depth: number;
  /** Absent for a file. */
  readonly open?: boolean;
}

/** The lines of a tree of paths, folders first. A folder that holds only another folder shares a line with it. */
export function treeLines(
  paths: readonly string[],
  isOpen: (folder: string) => boolean,
  within = '',
  depth = 0,
): TreeLine[] {
  const folders = new Map<string, string[]>();
  const files: TreeLine[] = [];
  for (const path of paths) {
    const folder = path.slice(0, path.indexOf('/', within.length) + 1);
    if (!folder) files.push({ path, name: path.slice(within.length), depth });
    else if (!folders.get(folder)?.push(path)) folders.set(folder, [path]);
  }
  const lines = [...folders]
    .sort(([a], [b]) => byText(a, b))
    .flatMap(([folder, inside]) => {
      const path = deepestShared(folder, inside);
      const open = isOpen(path);
      const line = { path, name: path.slice(within.length, -1), depth, open };
      return open ? [line, ...treeLines(inside, isOpen, path, depth + 1)] : [line];
    });
  return lines.concat(files.sort((a, b) => byText(a.name, b.name)));
}

function deepestShared(folder: string, paths: readonly string[]): string {
  const [first = ''] = paths;
  const deeper = first.slice(0, first.indexOf('/', folder.length) + 1);
  return deeper && paths.every((path) => path.startsWith(deeper)) ? deepestShared(deeper, paths) : folder;
}
