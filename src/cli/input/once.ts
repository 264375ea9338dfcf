const results = new Map<string, Promise<string>>();

/** A comparison reads its input for each side. What a pipe or a pull gave the first must be given to the second. */
export function oncePerCommand(key: readonly string[], get: () => Promise<string>): Promise<string> {
  const result = results.get(key.join('\0')) ?? get();
  results.set(key.join('\0'), result);
  return result;
}

export const beginCommand = (): void => results.clear();
