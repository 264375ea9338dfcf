const ENDING = /\.(?:tgz|tar\.gz)$/i;

export const isArchiveName = (path: string): boolean => ENDING.test(path);

/** Where an archive's files go: `charts/redis-1.2.0.tgz` gives `charts/redis-1.2.0`, so two versions never collide. */
export const unpackedFolder = (path: string): string => path.replace(ENDING, '');
