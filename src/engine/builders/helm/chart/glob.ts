import { RE2JS } from 're2js';

/** With more stars than this, JavaScript's own matcher can take very long to give up. */
const FEW_STARS = 3;
const TOKEN = /\*\*+|\\.|\[[!^]?(?:\\.|[^\]\\])+\]|./gsu;

const literal = (character: string): string => character.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&');

/**
 * Tests paths as Go does. `.Files.Glob` has braces, and a `**` that crosses folders wherever it stands, which the globs
 * of shells and of npm do not. Nothing for a pattern that is malformed.
 */
export function globMatcher(pattern: string, hasBraces: boolean): ((path: string) => boolean) | undefined {
  let [expression, depth, stars] = ['', 0, 0];
  for (const [token] of pattern.matchAll(TOKEN)) {
    if (token === '[' || token === '\\') return undefined;
    if (token.startsWith('*')) {
      expression += token === '*' ? '[^/]*' : '.*';
      stars += 1;
    } else if (token === '?') expression += '[^/]';
    else if (token.startsWith('['))
      expression += token.replace(hasBraces ? /^\[!/ : /^\[\^/, '[^').replace(/\\(\w)/g, '$1');
    else if (hasBraces && token === '{') {
      expression += '(?:';
      [depth, stars] = [depth + 1, stars + 1];
    } else if (depth > 0 && token === ',') expression += '|';
    else if (depth > 0 && token === '}') {
      expression += ')';
      depth -= 1;
    } else expression += literal(token.replace(/^\\/, ''));
  }
  try {
    if (stars > FEW_STARS) {
      const compiled = RE2JS.compile(expression);
      return (path) => compiled.matches(path);
    }
    const compiled = new RegExp(`^(?:${expression})$`);
    return (path) => compiled.test(path);
  } catch {
    return undefined;
  }
}
