import { dirname, join, resolve } from 'node:path';
import { isWithin } from '../../engine/model/paths.ts';
import { isBlank } from '../../engine/query/emptiness.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import type { Invocation } from '../arguments.ts';
import { type Disk, statOf } from '../input/disk.ts';
import type { Input } from '../input/index.ts';
import { isInside } from '../input/paths.ts';
import { shortPath } from '../input/reader.ts';

const VALUES_NAME = /values[^/]*$/i;

/** An empty values file or template is ordinary, and so is a placeholder that a comment explains, unless it is named outright. */
function blankManifests({ scenario, pathOf }: Input, { paths }: Invocation): string[] {
  const named = new Set(paths.map((path) => resolve(path)));
  const isNamed = (file: string): boolean => named.has(resolve(pathOf(file))) || /^(?:stdin|pipe-.*)\.yaml$/.test(file);
  const blank = Object.entries(scenario.files).flatMap(([file, text]) =>
    (isNamed(file) ? isBlank(text) : text.trim() === '' && !VALUES_NAME.test(file)) ? file : [],
  );
  const inputs = blank.length > 0 ? defaultEngine.listInputs(scenario) : [];
  const isManifest = (file: string): boolean => {
    const roles = inputs.filter(({ path, role }) => path === file || (role === 'folder' && isWithin(file, path)));
    return roles.length === 0 || roles.some(({ role }) => role === 'manifest');
  };
  return blank.filter(isManifest).map(pathOf);
}

/** The search of a folder passes over a file of no bytes, which is what `helm template > out.yaml` leaves when it fails. */
function emptyNeighbours({ scenario, pathOf }: Input, { paths, isIgnored }: Invocation, disk: Disk): string[] {
  const read = new Set(Object.keys(scenario.files).map((file) => resolve(pathOf(file))));
  const folders = [...new Set(Array.from(read, dirname))].filter(
    (folder) => paths.some((path) => isInside(resolve(path), folder)) && statOf(disk, folder)?.kind === 'folder',
  );
  return folders
    .flatMap((folder) => disk.entries(folder).map(({ name }) => ({ name, path: join(folder, name) })))
    .filter(({ name, path }) => /^[^.].*\.ya?ml$/.test(name) && !VALUES_NAME.test(name) && !read.has(path))
    .flatMap(({ path }) => (statOf(disk, path)?.size === 0 && !isIgnored?.(path) ? shortPath(path) : []));
}

/** The manifest files with nothing in them, as the shell knows them. */
export const emptyFilesOf = (input: Input, invocation: Invocation, disk: Disk): string[] => [
  ...blankManifests(input, invocation),
  ...(input.isFromDisk ? emptyNeighbours(input, invocation, disk) : []),
];
