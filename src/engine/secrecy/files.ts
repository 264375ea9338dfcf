import type { BuildInput } from '../builders/builder.ts';
import type { Cache, Caches } from '../model/caches.ts';
import { flatMap } from '../model/lists.ts';
import { originIn, type SourceText } from '../model/origin.ts';
import { baseName, folderOf, isWithin, joinPath } from '../model/paths.ts';
import type { SecretRange } from '../model/secrecy.ts';
import { kindOfName } from '../model/secret-names.ts';
import type { Document } from '../read/document.ts';
import { normalized } from '../read/documents.ts';
import type { Files } from '../scenario.ts';
import { extraIn, type Piece, pieceHits, piecesOf, type ScanOptions } from './documents.ts';
import { envFileHits } from './env-file.ts';
import { distinct, type Hit, hitIn, type Verdict } from './hit.ts';
import { dockerfileHits, lineHits } from './lines.ts';

/** How a file is read. A `likely-` one is a guess, from its name or from a generator that cannot be read. */
const ROLES = [
  'template',
  'secret',
  'secret-env',
  'likely-secret',
  'likely-secret-env',
  'env',
  'values',
  'dockerfile',
  'text',
  'yaml',
] as const;
export type Role = (typeof ROLES)[number];

const VERDICTS: Partial<Record<Role, Verdict>> = {
  secret: { level: 'certain', reason: 'a file of a secretGenerator' },
  'secret-env': { level: 'certain', reason: 'in the env file of a secretGenerator' },
  'likely-secret': { level: 'guessed', reason: 'a file that seems to hold a secret' },
  'likely-secret-env': { level: 'guessed', reason: 'in an env file that seems to hold secrets' },
};

/** Where a file has several uses, the earliest in `ROLES` counts. */
const stronger = (a: Role, b: Role | undefined): Role => (b && ROLES.indexOf(b) < ROLES.indexOf(a) ? b : a);

/** For a file that no build names, such as one whose overlay was left out. */
function guessRole(file: string, text: string): Role {
  const name = baseName(file);
  if (/\.(?:ya?ml|json)$/i.test(name)) return /values/.test(name) && !/^kind:/m.test(text) ? 'values' : 'yaml';
  if (/(?:docker|container)file/i.test(name)) return 'dockerfile';
  if (/^[\s#{-]{0,64}["']?(?:apiVersion|kind|name|env)["']?:/m.test(text)) return 'yaml';
  const kind = kindOfName(name.replace(/secrets/i, 'secret').replace(/\.(?:env|txt)$|^\.?env\./, ''));
  const isSecret = (kind !== undefined && kind !== 'about' && kind !== 'maybe') || /\.key$|^id_[a-z\d]+$/.test(name);
  if (/(?:^|\.)env(?:\.|$)/.test(name)) return isSecret ? 'likely-secret-env' : 'env';
  return isSecret ? 'likely-secret' : /^(?:FROM|ENV) /m.test(text) ? 'dockerfile' : 'text';
}

export function rangesOf(source: SourceText, hits: readonly Hit[]): SecretRange[] {
  return hits.map(({ start, end, breaksAt, level, reason, name, partOf, value, form, isUnplaced }) => {
    const { file, line, column, endLine, endColumn } = originIn(source, start, end);
    const after = endLine > line && breaksAt !== undefined ? originIn(source, start, breaksAt) : undefined;
    const range = { level, reason, name, partOf, value, form, isUnplaced, file, line, column, endLine, endColumn };
    return after ? { ...range, breaksAt: { line: after.endLine, column: after.endColumn } } : range;
  });
}

export interface FileScan extends ScanOptions {
  /** Leaves out the documents that do not have one of these lines. */
  readonly lines?: readonly number[];
}

function scanDocuments(source: SourceText, role: Role, options: FileScan): SecretRange[] {
  const { caches, more, withComments, lines } = options;
  const own = { caches, more, withComments, isValues: role === 'values' };
  const scan = (piece: Piece): SecretRange[] => rangesOf(piece.source, pieceHits(piece, own));
  const known = more || withComments ? undefined : caches?.weak<Document, SecretRange[]>(scanDocuments);
  const pieces = piecesOf(source, options);
  return flatMap(pieces, (piece, index) => {
    const first = piece.source.firstLine;
    const next = pieces[index + 1]?.source.firstLine ?? Number.POSITIVE_INFINITY;
    if (lines && !lines.some((line) => line >= first && line < next)) return [];
    const document = piece.followsSecret || role === 'values' ? undefined : piece.documents[0];
    const ranges = (document && known?.get(document)) ?? scan(piece);
    if (document) known?.set(document, ranges);
    return ranges;
  });
}

/** The secrets that one file shows by itself, in the order of its text. */
export function scanFile(file: string, written: string, role: Role, options: FileScan): SecretRange[] {
  const source = { file, text: normalized(written), firstLine: 1 };
  const { text } = source;
  const [verdict, extra] = [VERDICTS[role], extraIn(source, options)];
  const asWhole = (hits: readonly Hit[]): Hit[] => hits.map((hit) => ({ ...hit, form: 'file', name: baseName(file) }));
  if (verdict && !role.endsWith('env')) return rangesOf(source, asWhole(hitIn(text, verdict)));
  if (role === 'template') {
    const hits = options.withComments ? lineHits(text).filter(({ value }) => !/\{\{|\}\}|^[.$]/.test(value)) : [];
    const isLiteral = ({ start }: Hit): boolean => !text.slice(text.lastIndexOf('\n', start), start).includes('{{');
    return rangesOf(source, distinct(hits.filter(isLiteral))).map((range) => ({
      ...range,
      level: 'doubtful',
      form: 'template',
    }));
  }
  // A generator may read any file whole into a variable.
  const whole = extra?.({ name: baseName(file), text, isValue: false, isFile: true }, 0, text.length) ?? [];
  if (whole.length > 0) return rangesOf(source, asWhole(whole));
  if (role === 'yaml' || role === 'values') return scanDocuments(source, role, options);
  const hits =
    role === 'dockerfile'
      ? dockerfileHits(text, extra)
      : role === 'text'
        ? lineHits(text, { extra })
        : envFileHits(text, verdict, extra);
  const copies = extra?.({ name: '', text, isValue: false }, 0, 0) ?? [];
  return rangesOf(source, distinct([...hits, ...copies]));
}

/** The last scan of each file. */
class Scans implements Cache {
  #earlier = new Map<string, { text: string; ranges: readonly SecretRange[] }>();
  #current = new Map<string, { text: string; ranges: readonly SecretRange[] }>();

  of(file: string, text: string, role: Role, caches: Caches): readonly SecretRange[] {
    const key = `${role} ${file}`;
    const known = this.#current.get(key) ?? this.#earlier.get(key);
    const scan = known?.text === text ? known : { text, ranges: scanFile(file, text, role, { caches }) };
    this.#current.set(key, scan);
    return scan.ranges;
  }

  trim(): void {
    [this.#earlier, this.#current] = [this.#current, new Map()];
  }
}

/** In characters. A longer file that a template reads is a dashboard, an archive or a CRD. */
const LONGEST_CONFIGURATION = 32 * 1024;

/** Much of a chart's folder is docs, tests, archives and schemas, which are unlikely to supply a value. */
function isBulk(file: string, text: string, role: Role, isNamed: boolean): boolean {
  if (role === 'values') return !isNamed && /(?:^|\/)(?:ci|hack|tests?)\//.test(file);
  if (role !== 'yaml' && role !== 'text') return false;
  if (isNamed) return file.endsWith('.schema.json') || text.length > LONGEST_CONFIGURATION;
  return file.endsWith('.md') || !/^kind: Secret|Generator:/m.test(text);
}

/** A scenario's files, each with the way in which it is read for secrets. */
export class ScannedFiles {
  readonly roles = new Map<string, Role>();
  /** Of the files that are read at once. The others are read when a value turns out to come from them. */
  readonly ranges = new Map<string, readonly SecretRange[]>();
  readonly #files: Files;
  readonly #caches: Caches;
  readonly #byPath = new Map<string, string[]>();

  constructor(files: Files, inputs: readonly BuildInput[], caches: Caches) {
    this.#files = files;
    this.#caches = caches;
    for (const file of Object.keys(files)) {
      for (const key of [`/${joinPath('', file)}`, baseName(file)])
        if (!this.#byPath.get(key)?.push(file)) this.#byPath.set(key, [file]);
    }
    const named = new Map<string, Role>();
    for (const { path, role } of inputs) {
      const exact = this.#byPath.get(`/${path}`);
      // People paste files without their folders, so a secret's path that leads nowhere is matched by its last part.
      const isSecret = role === 'secret' || role === 'secret-env';
      for (const file of exact ?? (isSecret ? (this.#byPath.get(baseName(path)) ?? []) : [])) {
        const own =
          isSecret && !exact
            ? (`likely-${role}` as const)
            : role === 'manifest'
              ? 'yaml'
              : ROLES.find((each) => each === role);
        const guess = own === 'env' || !own ? guessRole(file, files[file] ?? '') : own;
        named.set(file, stronger(own === 'env' && guess !== 'likely-secret-env' ? own : guess, named.get(file)));
      }
    }
    const scan = (file: string, role: Role): void => {
      this.roles.set(file, role);
      this.ranges.set(file, this.#scan(file, role));
    };
    const folders = inputs.filter(({ role }) => role === 'folder');
    for (const [file, text] of Object.entries(files)) {
      const role = named.get(file) ?? guessRole(file, text);
      const path = joinPath('', file);
      const isInChart = folders.some((folder) => isWithin(path, folder.path));
      if (isInChart && isBulk(file, text, role, named.has(file))) this.roles.set(file, role);
      else scan(file, role);
    }

    for (const [file, ranges] of [...this.ranges].filter(([each]) => this.#hasGenerator(each))) {
      for (const used of ranges.flatMap((range) => this.#filesNamedBy(range))) {
        const isEnv = !/\.(?:ya?ml|json)$/.test(used) && /^[\w.-]+=/m.test(files[used] ?? '');
        scan(used, stronger(isEnv ? 'likely-secret-env' : 'likely-secret', this.roles.get(used)));
      }
      this.ranges.set(file, this.withoutPaths(this.ranges.get(file) ?? []));
    }
  }

  rangesIn(file: string): readonly SecretRange[] | undefined {
    const role = this.roles.get(file);
    return this.ranges.get(file) ?? (role && this.#scan(file, role));
  }

  #scan(file: string, role: Role): readonly SecretRange[] {
    return this.#caches.of(Scans).of(file, this.#files[file] ?? '', role, this.#caches);
  }

  #hasGenerator(file: string): boolean {
    return /kustomization|gen/i.test(baseName(file)) && /enerat|literals:/.test(this.#files[file] ?? '');
  }

  /** In a generator, what looks like a secret may be the path of the file that holds one. */
  #filesNamedBy({ file, value, level }: SecretRange): string[] {
    if (level !== 'guessed' || !this.#hasGenerator(file)) return [];
    const find = (word: string): string[] =>
      this.#byPath.get(`/${joinPath(folderOf(file), word)}`) ?? this.#byPath.get(baseName(word)) ?? [];
    const isResource = (other: string): boolean =>
      other === file || /^["{ ]*(?:apiVersion|resources)"?:/m.test(this.#files[other] ?? '');
    return (value.match(/[\w./-]+/g) ?? []).flatMap(find).filter((other) => !isResource(other));
  }

  withoutPaths(ranges: readonly SecretRange[]): readonly SecretRange[] {
    const isPath = (range: SecretRange): boolean =>
      /^[\w./-]+$/.test(range.value) && this.#filesNamedBy(range).length > 0;
    return ranges.some(isPath) ? ranges.filter((range) => !isPath(range)) : ranges;
  }
}
