import { at, type MapNode, textAt } from '../../model/node.ts';
import { literal } from '../entries.ts';
import type { Database } from './database.ts';

/** Go's `path.Join` of an absolute folder and a file. */
export function joinPath(folder: string, file: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${file}`.split('/')) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

/** The paths of the certificate, the key and the CA, under the names that a container knows them by. */
export function tlsEntries({ spec }: Database, certificate: string, key: string, authority: string): MapNode[] {
  const tls = at(spec, 'tls');
  if (!textAt(tls, 'secretName')) return [];
  const entry = (name: string, field: string, usual: string, folder = '/tls'): MapNode[] => {
    const file = textAt(tls, field) || usual;
    return file
      ? [literal(name, file.startsWith('/') ? file : joinPath(folder, file), at(tls, field) ?? at(tls, 'secretName'))]
      : [];
  };
  return [
    ...entry(certificate, 'certificateFile', 'tls.crt'),
    ...entry(key, 'privateKeyFile', 'tls.key'),
    ...entry(authority, 'caFile', '', textAt(tls, 'caSecretName') ? '/tlsca' : '/tls'),
  ];
}
