import { type Dict, dict, str } from '../datum.ts';
import { CallError } from '../error.ts';
import { computing, type Functions, simple } from '../function.ts';
import { quote } from '../go/quote.ts';
import { joinUrl, parseUrl } from '../go/url.ts';
import { kindOf } from './types.ts';

/** `path.Clean`, which keeps a leading `/` and leading `..`. */
function clean(path: string): string {
  const isRooted = path.startsWith('/');
  const kept: string[] = [];
  for (const name of path.split('/')) {
    if (name === '' || name === '.') continue;
    if (name === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (name !== '..' || !isRooted) kept.push(name);
  }
  return (isRooted ? '/' : '') + kept.join('/') || '.';
}

const base = simple('string', (path: string) => path.split('/').findLast(Boolean) ?? (path ? '/' : '.'));
const dir = simple('string', (path: string) => clean(path.slice(0, path.lastIndexOf('/') + 1)));
const ext = simple('string', (path: string) => /\.[^./]*$/.exec(path)?.[0] ?? '');
const isAbs = simple('string', (path: string) => path.startsWith('/'));

/** Paths and URLs. The `os` forms are those of Linux and macOS. */
export const locationFunctions: Functions = {
  base,
  dir,
  ext,
  isAbs,
  clean: simple('string', clean),
  osBase: base,
  osDir: dir,
  osExt: ext,
  osIsAbs: isAbs,
  osClean: simple('string', clean),
  urlParse: simple('string', (text: string) => {
    try {
      const parts = parseUrl(text);
      const hostname = parts.host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1');
      return dict(Object.entries({ ...parts, hostname }).map(([key, part]) => [key, str(part)]));
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      throw new CallError(`unable to parse url: parse ${quote(text)}: ${error.message}`);
    }
  }),
  urlJoin: computing('map', ({ value }: Dict) => {
    const part = (key: string): string => {
      const given = value.get(key) ?? str('');
      if (given.kind === 'string') return given.value;
      throw new CallError(`unable to parse ${key} key, must be of type string, but ${kindOf(given)} found`);
    };
    const [scheme, host, path, query] = [part('scheme'), part('host'), part('path'), part('query')];
    return joinUrl({
      scheme,
      host,
      path,
      query,
      opaque: part('opaque'),
      fragment: part('fragment'),
      userinfo: part('userinfo'),
    });
  }),
};
