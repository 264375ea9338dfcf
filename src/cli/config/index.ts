import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listed } from '../../engine/model/prose.ts';
import { type Invocation, suggestion } from '../arguments.ts';
import { REAL_DISK, statOf } from '../input/disk.ts';
import { isInside } from '../input/paths.ts';
import { shortPath, Texts } from '../input/reader.ts';
import { type Flags, UsageError } from '../usage.ts';
import { type Config, type NamedBuild, parseConfig } from './parse.ts';

const NAMES = ['.whyenv.yaml', '.whyenv.yml'];

/** The nearest one in or above a path, and no further up than the top of its git checkout. */
function findConfig(start: string): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    const [found, other] = NAMES.map((name) => join(folder, name)).filter((path) => existsSync(path));
    if (found && other) throw new UsageError(`Both ${shortPath(found)} and ${shortPath(other)} exist. Keep one.`);
    if (found || existsSync(join(folder, '.git')) || folder === dirname(folder)) return found;
  }
}

function readConfig({ paths, flags }: Invocation): Config | undefined {
  if (flags.config !== undefined && flags['no-config']) throw new UsageError('--config does not go with --no-config.');
  // A saved scenario has settings of its own.
  if (flags['no-config'] || (flags.config === undefined && paths[0]?.endsWith('.whyenv.json'))) return undefined;
  const start = paths.find((path) => (statOf(REAL_DISK, path)?.kind ?? 'stream') !== 'stream');
  const path = flags.config === undefined ? findConfig(start ?? '.') : resolve(flags.config);
  return path === undefined ? undefined : parseConfig(path, new Texts(REAL_DISK).read(path));
}

/** A later flag beats an earlier one, and one that can be repeated adds to it. */
function merged(...layers: readonly Flags[]): Flags {
  const flags = new Map<string, unknown>();
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer))) {
    if (value !== undefined) flags.set(name, Array.isArray(value) ? [flags.get(name) ?? [], value].flat() : value);
  }
  return Object.fromEntries(flags);
}

/** The config, with the flags as they were typed. */
export interface Configured extends Config {
  readonly given: Flags;
}

/** The command as it is for one of the config's builds. */
export function forBuild(invocation: Invocation, config: Configured, build: NamedBuild): Invocation {
  return { ...invocation, paths: build.paths, flags: merged(config.flags, build.flags, config.given) };
}

function buildNamed(name: string, config: Config | undefined): NamedBuild {
  const names = config?.builds.map((each) => each.name) ?? [];
  const build = config?.builds.find((each) => each.name === name);
  if (build) return build;
  if (!config) throw new UsageError(`--build takes a build of ${NAMES[0]}, and there is no such file.`);
  const hint = suggestion(name, names) || (names.length > 0 ? ` It has ${listed(names, 8)}.` : '');
  throw new UsageError(`${config.file} has no build ${name}.${hint}`);
}

/** Lays the command's flags over the config's, and turns `--build` into paths and flags. */
export function withConfig(invocation: Invocation): Invocation {
  const { paths, flags } = invocation;
  const found = readConfig(invocation);
  const build = flags.build === undefined ? undefined : buildNamed(flags.build, found);
  if (!found) return invocation;
  const config = { ...found, given: flags };
  // What is named outright is meant, even where the config ignores it.
  const meant = [...paths, ...(build?.paths ?? [])]
    .map((path) => resolve(path))
    .filter((path) => found.isIgnored(statOf(REAL_DISK, path)?.kind === 'folder' ? `${path}/` : path));
  const isIgnored = (path: string): boolean => found.isIgnored(path) && !meant.some((each) => isInside(each, path));
  const configured = { ...invocation, flags: merged(config.flags, flags), config, isIgnored };
  return build ? { ...forBuild(configured, config, build), paths: [...build.paths, ...paths] } : configured;
}
