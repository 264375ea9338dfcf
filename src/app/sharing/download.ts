/** Hands a text to the browser as a file to save. */
export function download(name: string, text: string): void {
  // With a text type, browsers add `.txt` to a name such as `api.env`.
  const address = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** A user's name for something, made safe for a file's name. */
export const fileStem = (name: string | undefined): string => name?.replace(/[^\w.-]+/g, '-') || 'scenario';
