import type { BuildInput } from '../../engine/builders/builder.ts';
import { isKustomizationName } from '../../engine/builders/kustomize/detect.ts';
import { counted, listed } from '../../engine/model/prose.ts';
import type { Files } from '../../engine/scenario.ts';
import { isChartFile } from '../../intake/choose.ts';
import { textOf } from '../state/files.ts';
import { notify } from '../state/notice.ts';
import { useWorkbench } from '../state/workbench.ts';
import { Connection } from '../worker/connection.ts';
import { isDisposable, isHelmWork, replaceFiles, useIntake } from './intake.ts';
import { type Opened, readSources, skippedText } from './read-files.ts';
import type { Picked } from './walk.ts';

/** A worker of its own asks the builders, so that files can be opened while the engine is busy or stopped. */
async function read(sources: readonly Picked[]): Promise<Opened> {
  let connection: Connection | undefined;
  try {
    return await readSources(sources, {
      listInputs(files) {
        connection ??= new Connection(() => connection?.close());
        return connection.call((api) => api.runTask('files', 'inputsAmong', files)) as Promise<BuildInput[]>;
      },
      onProgress: (count) => notify({ tone: 'busy', text: `Reading files… ${count.toLocaleString('en-US')}` }),
    });
  } finally {
    connection?.close();
  }
}

const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [folder + path, text]));

function titleOf({ files, spare, skipped }: Opened, replaced: readonly string[]): string {
  const spareCount = Object.keys(spare).length;
  return [
    `Opened ${counted(Object.keys(files).length, 'file')}`,
    replaced.length > 0 && `this replaces your ${listed(replaced, 3)}`,
    spareCount > 0 && `set aside ${spareCount.toLocaleString('en-US')} that no build reads`,
    skipped.length > 0 && `skipped ${skippedText(skipped)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

const hasChart = ({ files }: Opened): boolean => Object.keys(files).some(isChartFile);

export async function takeOpened(opened: Opened, how: 'replace' | 'add'): Promise<void> {
  const isAdded = how === 'add';
  const needsHelm = hasChart(opened) || (isAdded && isHelmWork());
  const helm = needsHelm ? await import('../environment/helm/arrange.ts') : undefined;
  const prefix = isAdded ? (helm?.placeOfDependency(opened.files) ?? (opened.folder ? `${opened.folder}/` : '')) : '';
  const files = under(prefix, opened.files);
  const { scenario, spare, change } = useWorkbench.getState();
  const paths = Object.keys(files);
  const replaced = paths.filter((path) => isAdded && (textOf(scenario.files, path) ?? files[path]) !== files[path]);
  const title = titleOf(opened, replaced);
  const arrival = { paths, single: opened.single.map((path) => prefix + path) };
  const file = arrival.single[0] ?? paths.find(isKustomizationName) ?? helm?.firstValuesFile(paths) ?? paths[0];
  useIntake.setState({ waiting: undefined, skipped: opened.skipped });
  if (isAdded) {
    const after = { ...scenario, files: { ...scenario.files, ...files }, view: { ...scenario.view, file } };
    change(title, helm?.arranged(after, arrival) ?? after, { ...spare, ...under(prefix, opened.spare) });
  } else {
    const helmArgs = helm?.arranged({ files }, arrival).settings?.helmArgs;
    replaceFiles(title, files, { file, helmArgs, spare: opened.spare });
  }
}

/** Whether the open files wait for the chart that was opened, so that nobody need be asked what to do with it. */
const isAwaited = async (opened: Opened): Promise<boolean> =>
  hasChart(opened) && (await import('../environment/helm/arrange.ts')).awaitsChart(opened.files);

export async function open(sources: readonly Picked[]): Promise<void> {
  const opened = await read(sources);
  notify(undefined);
  const [only, another] = Object.entries(opened.files);
  if (only?.[0].endsWith('.json') && !another && (await useIntake.getState().openSaved?.(only[1]))) return;
  if (await isAwaited(opened)) await takeOpened(opened, 'add');
  else if (isDisposable(useWorkbench.getState().scenario.files)) await takeOpened(opened, 'replace');
  else if (opened.folder === undefined) await takeOpened(opened, 'add');
  else useIntake.setState({ waiting: opened });
}
