import { type ParsedTarEntryWithData, unpackTar } from 'modern-tar';
import { LIMITS } from '../engine/limits.ts';
import { baseName, folderOf, isWithin, joinPath } from '../engine/model/paths.ts';
import { counted } from '../engine/model/prose.ts';
import type { Files } from '../engine/scenario.ts';
import { isArchiveName, unpackedFolder } from './archive-names.ts';
import { decodeText } from './decode.ts';

export interface SkippedFile {
  readonly path: string;
  readonly reason: string;
}

export type Unpacked =
  | { readonly ok: true; readonly files: Files; readonly skipped: readonly SkippedFile[] }
  | { readonly ok: false; readonly message: string };

/** What is left of the limits. Archives that share one are held to the limits together. */
export interface Allowance {
  bytes: number;
  files: number;
}

export const fullAllowance = (): Allowance => ({ bytes: LIMITS.inputSize, files: LIMITS.files });

interface Unpacking {
  readonly allowance: Allowance;
  readonly files: Map<string, string>;
  readonly skipped: SkippedFile[];
}

class Refusal extends Error {}

/** The bytes are counted as they come, so an archive that is too large is never held whole. */
async function readEntries(path: string, bytes: Uint8Array, allowance: Allowance): Promise<ParsedTarEntryWithData[]> {
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    transform(chunk, next) {
      allowance.bytes -= chunk.length;
      if (allowance.bytes >= 0) next.enqueue(chunk);
      else next.error(new Refusal());
    },
  });
  try {
    const unzipped = new Blob([new Uint8Array(bytes)]).stream().pipeThrough(new DecompressionStream('gzip'));
    const tar = await new Response(unzipped.pipeThrough(counter)).arrayBuffer();
    return await unpackTar(tar, {
      strict: true,
      filter({ type }) {
        allowance.files -= 1;
        if (allowance.files < 0) throw new Refusal();
        return type !== 'directory';
      },
    });
  } catch {
    if (allowance.bytes < 0) throw new Refusal(`${path} unpacks past the limit of ${LIMITS.inputSize / 2 ** 20} MB.`);
    if (allowance.files < 0) throw new Refusal(`${path} unpacks past the limit of ${counted(LIMITS.files, 'file')}.`);
    throw new Refusal(`${path} is cut off, damaged, or not a gzipped tar archive.`);
  }
}

/** An entry's path below the archive's top folder, whose name Helm ignores. */
function pathInChart(archive: string, name: string): string {
  const whole = name.replaceAll('\\', '/');
  const path = whole.slice(whole.indexOf('/') + 1);
  if ([whole, path].some((each) => /^(?:\/|[a-z]:\/)/i.test(each) || !isWithin(joinPath('', each), '')))
    throw new Refusal(`${archive} has a path outside itself: ${name.slice(0, 200)}.`);
  return joinPath('', path);
}

async function unpackInto(unpacking: Unpacking, archive: string, bytes: Uint8Array, depth: number): Promise<void> {
  if (depth > LIMITS.archiveNesting)
    throw new Refusal(
      `${baseName(archive)} is past the limit of ${LIMITS.archiveNesting} archives inside one another.`,
    );
  const entries = (await readEntries(archive, bytes, unpacking.allowance)).map((entry) => ({
    ...entry,
    inChart: pathInChart(archive, entry.header.name),
  }));
  if (!entries.some(({ inChart, header }) => inChart === 'Chart.yaml' && header.name !== inChart))
    throw new Refusal(`${archive} is not a packaged chart: it has no folder with a Chart.yaml at its top.`);
  for (const { header, data = new Uint8Array(), inChart } of entries) {
    // macOS's tar writes a file's attributes beside it under such a name.
    if (inChart === '' || baseName(inChart).startsWith('._')) continue;
    const path = `${unpackedFolder(archive)}/${inChart}`;
    if (header.type !== 'file') unpacking.skipped.push({ path, reason: 'a link' });
    else if (isArchiveName(path) && /^(?:charts\/[^/]+\/)*charts$/.test(folderOf(inChart)))
      await unpackInto(unpacking, path, data, depth + 1);
    else {
      const text = decodeText(data);
      if (text === undefined) unpacking.skipped.push({ path, reason: 'binary' });
      else unpacking.files.set(path, text);
    }
  }
}

/**
 * Unpacks the packaged chart at `path` to text files under `unpackedFolder(path)`. A packaged dependency becomes a folder
 * under `charts/` in the same way. It never throws.
 */
export async function unpackChart(path: string, bytes: Uint8Array, allowance = fullAllowance()): Promise<Unpacked> {
  const unpacking: Unpacking = { allowance, files: new Map(), skipped: [] };
  try {
    await unpackInto(unpacking, path, bytes, 1);
    return { ok: true, files: Object.fromEntries(unpacking.files), skipped: unpacking.skipped };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, message: error.message };
    throw error;
  }
}
