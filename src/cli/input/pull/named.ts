import { basename, join, resolve } from 'node:path';
import { withoutLogin } from '../../../engine/builders/helm/findings/missing.ts';
import { FETCHED_CHARTS } from '../../../engine/builders/releases/remote-chart.ts';
import { unpackedFolder } from '../../../intake/archive-names.ts';
import { type Flags, UsageError } from '../../usage.ts';
import { unpacked } from '../archives.ts';
import { type Disk, REAL_DISK, statOf } from '../disk.ts';
import { flagForChart } from '../helm-args.ts';
import { readBytes, type Texts } from '../reader.ts';

/** True for a path that is not on disk and that helm would look for in a repository. */
export function isRemoteChart(path: string, flags: Flags, disk: Disk): boolean {
  if (/^(?:oci|https?):\/\//.test(path)) return true;
  if (!/^\w[\w-]*(?:\/\w[\w-]*)?$/.test(path) || statOf(disk, resolve(path))) return false;
  if (flags.repo !== undefined) return true;
  const [repository = '', name] = path.split('/');
  return name !== undefined && !statOf(disk, resolve(repository)) && Boolean(flags.pull ?? flagForChart(flags));
}

/** Fetches a chart that stands in place of a path, and gives the folder that it is read into. */
export async function pullNamedChart(reference: string, flags: Flags, texts: Texts): Promise<string> {
  if (!flags.pull)
    throw new UsageError(
      `${withoutLogin(reference)} is not on disk. If it is a chart, --pull fetches it with your helm.`,
    );
  const { repo, 'chart-version': version } = flags;
  const { pullArchive } = await import('./helm.ts');
  const archive = await pullArchive(
    [
      'pull',
      reference,
      ...(repo === undefined ? [] : ['--repo', repo]),
      ...(version === undefined ? [] : ['--version', version]),
    ],
    flags,
  );
  const title = basename(archive);
  const folder = resolve(FETCHED_CHARTS, unpackedFolder(title));
  texts.mounts.set(folder, title);
  for (const [name, text] of Object.entries(await unpacked(title, readBytes(REAL_DISK, archive), texts.allowance)))
    texts.add(join(folder, name), text);
  return folder;
}
