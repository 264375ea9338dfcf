import { isSkippedFolder } from '../../intake/choose.ts';

/** What a file picker or a drop gives. */
export type Picked = File | FileSystemEntry;

export interface Found {
  /** It begins with the name of the folder that was given, if one was. */
  readonly path: string;
  open(): Promise<File>;
}

export async function* walk(source: Picked): AsyncGenerator<Found> {
  if (source instanceof File) {
    const path = source.webkitRelativePath || source.name;
    if (!path.split('/').slice(1, -1).some(isSkippedFolder)) yield { path, open: async () => source };
  } else if (source.isFile) {
    const open = (): Promise<File> =>
      new Promise((resolve, reject) => (source as FileSystemFileEntry).file(resolve, reject));
    yield { path: source.fullPath.slice(1), open };
  } else if (!isSkippedFolder(source.name)) {
    const reader = (source as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> =>
      new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let entries = await next(); entries.length > 0; entries = await next()) {
      for (const entry of entries) yield* walk(entry);
    }
  }
}
