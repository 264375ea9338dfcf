import { CallError } from '../error.ts';
import { fromBinary, toBinary } from './bytes.ts';
import { hex, quote } from './quote.ts';

/** What net/url escapes in each part. The WHATWG `URL` differs: it lowers hosts, drops default ports and tidies paths. */
const ESCAPED = {
  query: /[^\w.~-]/g,
  path: /[^\w.~$&+,/:;=@-]/g,
  host: /[^\w.~!$&'()*+,;=:[\]<>"-]/g,
  user: /[^\w.~$&+,;=-]/g,
  fragment: /[^\w.~$&+,/:;=?@!()*-]/g,
};

export function escapeUrlPart(text: string, part: keyof typeof ESCAPED): string {
  return toBinary(text).replace(ESCAPED[part], (byte) =>
    byte === ' ' && part === 'query' ? '+' : `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`,
  );
}

function unescaped(text: string): string {
  const bad = /%(?![\da-f]{2}).{0,2}/i.exec(text);
  if (bad) throw new CallError(`invalid URL escape ${quote(bad[0])}`);
  return fromBinary(
    toBinary(text).replace(/%(..)/g, (_, digits: string) => String.fromCharCode(Number.parseInt(digits, 16))),
  );
}

export type UrlParts = Record<'scheme' | 'userinfo' | 'host' | 'path' | 'query' | 'opaque' | 'fragment', string>;

function userinfoOf(text: string): string {
  if (/[^\w.:~!$&'()*+,;=%@-]/.test(text)) throw new CallError('net/url: invalid userinfo');
  const [, user = '', password] = /^([^:]*)(?::(.*))?$/s.exec(text) ?? [];
  return [user, ...(password === undefined ? [] : [password])]
    .map((part) => escapeUrlPart(unescaped(part), 'user'))
    .join(':');
}

function hostOf(text: string): string {
  if (text.startsWith('[') && !text.includes(']')) throw new CallError("missing ']' in host");
  const port = text.startsWith('[') ? text.slice(text.lastIndexOf(']') + 1) : (/:[^:]*$/.exec(text)?.[0] ?? '');
  if (!/^(?::\d*)?$/.test(port)) throw new CallError(`invalid port ${quote(port)} after host`);
  const bad = /[^\w.~!$&'()*+,;=:[\]<>"%\x80-\uffff-]/.exec(text);
  if (bad) throw new CallError(`invalid character ${quote(bad[0])} in host name`);
  return unescaped(text);
}

/** `url.Parse`. */
export function parseUrl(text: string): UrlParts {
  const [, scheme = '', rest = '', query = '', fragment = ''] =
    /^(?:([a-z][a-z\d+.-]*):)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(text) ?? [];
  const parts = {
    scheme: scheme.toLowerCase(),
    userinfo: '',
    host: '',
    path: '',
    query,
    opaque: '',
    fragment: unescaped(fragment),
  };
  if (/(?![\x80-\x9f])\p{Cc}/u.test(rest + query)) throw new CallError('net/url: invalid control character in URL');
  if (text.startsWith(':')) throw new CallError('missing protocol scheme');
  if (scheme && !rest.startsWith('/')) return { ...parts, opaque: rest };
  if (/^[^/]*:/.test(rest)) throw new CallError('first path segment in URL cannot contain colon');
  const hasHost = rest.startsWith('//') && (scheme !== '' || !rest.startsWith('///'));
  if (!hasHost) return { ...parts, path: unescaped(rest) };
  const [, userinfo, host = '', path = ''] = /^\/\/(?:([^/]*)@)?([^/]*)(.*)$/s.exec(rest) ?? [];
  return {
    ...parts,
    host: hostOf(host),
    userinfo: userinfo === undefined ? '' : userinfoOf(userinfo),
    path: unescaped(path),
  };
}

/** `URL.String`. */
export function joinUrl({ scheme, userinfo, host, path, query, opaque, fragment }: UrlParts): string {
  const user = userinfo && `${userinfoOf(userinfo)}@`;
  const authority = (scheme || host || user) && (host || path || user) && `//${user}${escapeUrlPart(host, 'host')}`;
  const separator =
    host && path && !path.startsWith('/') ? '/' : !scheme && !authority && /^[^/]*:/.test(path) ? './' : '';
  const rest = opaque || authority + separator + escapeUrlPart(path, 'path');
  return (
    (scheme && `${scheme}:`) + rest + (query && `?${query}`) + (fragment && `#${escapeUrlPart(fragment, 'fragment')}`)
  );
}
