/** The longest message that each tool takes whole, shortest first. */
const MESSAGE_LENGTHS = [
  { most: 2000, tool: 'Discord' },
  { most: 4000, tool: 'Slack' },
  { most: 65_536, tool: 'a GitHub comment' },
] as const;

/** The longest address that Chromium opens. */
export const LONGEST_LINK = 2 * 1024 * 1024;

/** The tools that refuse, split or cut a link of this many characters. */
export const toolsThatCut = (length: number): string[] =>
  MESSAGE_LENGTHS.flatMap(({ most, tool }) => (length > most ? [tool] : []));
