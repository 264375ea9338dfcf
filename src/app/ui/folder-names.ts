/** A path of up to this many characters fits a picker as it is. */
const SHORT = 24;

/** The last `count` parts of a path, for a heading. */
export function endOf(path: string, count: number): string {
  const parts = path.split('/');
  return parts.length > count ? `…/${parts.slice(-count).join('/')}` : path;
}

/** A picker cuts off the end of a label, and it is the end of a path that tells overlays apart. So that goes first. */
export function folderLabel(folder: string): string {
  const parts = folder.split('/');
  if (folder.length <= SHORT || parts.length <= 2) return folder;
  return `${parts.slice(-2).join('/')} in ${parts.slice(0, -2).join('/')}`;
}
