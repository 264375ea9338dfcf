/** A piece of a word: text in either kind of quotes, an escaped character, a substitution, or anything else. */
const PIECE =
  /'([^']*)'|"((?:[^"\\]|\\[\s\S])*)"|\\([\s\S])|(\$\([^()]*\)|\$\{\{[^{}]*\}\}|[^\s'"\\;&|<>]+?(?=\$|[\s'"\\;&|<>]|$))/y;
const BETWEEN_WORDS = /(?:[^\S\n]|[\\`^][^\S\n]*\n)+/y;
const HELM =
  /(?:^|[;&|]|\brun:)[^\S\n]*(?:[$>#%-][^\S\n]+)?(?:sudo[^\S\n]+)?(?:\w+=\S*[^\S\n]+)*helm3?(?:\.exe)?(?=\s)/gm;
const RENDERING = new Set(['template', 'install', 'upgrade']);

/** The words from `start` to the end of one shell command. Nothing where a quote stays open. */
function wordsFrom(text: string, start: number): string[] | undefined {
  const words: string[] = [];
  let word: string | undefined;
  for (let at = start; at < text.length; ) {
    BETWEEN_WORDS.lastIndex = at;
    // Inside a word, a backslash and a line break join its halves.
    if (word !== undefined && text.startsWith('\\\n', at)) at += 2;
    else if (BETWEEN_WORDS.test(text)) {
      if (word !== undefined) words.push(word);
      [word, at] = [undefined, BETWEEN_WORDS.lastIndex];
    } else {
      if (word === undefined && /^(?:#|\d>)/.test(text.slice(at, at + 2))) break;
      PIECE.lastIndex = at;
      const [whole, single, double, escaped, bare] = PIECE.exec(text) ?? [];
      if (whole === undefined && /['"]/.test(text[at] ?? '')) return undefined;
      if (whole === undefined) break;
      word = (word ?? '') + (single ?? double?.replace(/\\\n|\\([$`"\\])/g, '$1') ?? escaped ?? bare);
      at += whole.length;
    }
  }
  return word === undefined ? words : [...words, word];
}

/**
 * The `helmArgs` of the first `helm template`, `install` or `upgrade` in a pasted text, split as a shell would.
 * Prompts, continued lines and what follows a pipe are dealt with. Shell variables stay as they are written.
 */
export function splitHelmCommand(pasted: string): string[] | undefined {
  const text = pasted.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  for (const { 0: found, index } of text.matchAll(HELM)) {
    const words = wordsFrom(text, index + found.length);
    // Flags such as `-n shop` may stand in front of the command.
    const isCommand = (word: string, at: number): boolean =>
      RENDERING.has(word) && (at === 0 || !!words?.[0]?.startsWith('-'));
    if (words?.some(isCommand)) return words[0] === 'template' ? words.slice(1) : words;
  }
  return undefined;
}

/** A word as a shell needs it. */
export const shellWord = (word: string): string =>
  /^[-\w./:=@,+%]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
