import type { BuildInput } from '../../engine/builders/builder.ts';
import { isKustomizationName } from '../../engine/builders/kustomize/detect.ts';
import { counted, listed } from '../../engine/model/prose.ts';
import type { Files } from '../../engine/scenario.ts';
import { isChartFile } from '../../intake/choose.ts';
import { textOf } from '../state/files.ts';
import { notify } from '../state/notice.ts';
import { useWorkbench } from '../state/workbench.ts';
import { tasksOf, useEngine } from '../worker/client.ts';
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

const asksForCharts = (): boolean => useEngine.getState().screen?.overview.unrendered !== undefined;

/** Turns the editor to what the table shows, where the first file of a folder has nothing to do with it. */
async function followChosen(): Promise<void> {
  const { view } = useWorkbench.getState().scenario;
  const isAside = await tasksOf<typeof import('./tasks.ts')>('files')
    .isAside(view?.file ?? '')
    .catch(() => false);
  const { scenario, showOrigin } = useWorkbench.getState();
  if (isAside && scenario.view === view) showOrigin(useEngine.getState().screen?.overview.place ?? {}, true);
}

export async function takeOpened(opened: Opened, how: 'replace' | 'add'): Promise<void> {
  const isAdded = how === 'add';
  const needsHelm = hasChart(opened) || (isAdded && isHelmWork());
  const helm = needsHelm ? await import('../environment/helm/arrange.ts') : undefined;
  const dependency = helm?.placeOfDependency(opened.files);
  const prefix = isAdded ? (dependency ?? (opened.folder ? `${opened.folder}/` : '')) : '';
  const files = under(prefix, opened.files);
  const { scenario, spare, change } = useWorkbench.getState();
  const paths = Object.keys(files);
  const replaced = paths.filter((path) => isAdded && (textOf(scenario.files, path) ?? files[path]) !== files[path]);
  const title = titleOf(opened, replaced);
  const arrival = { paths, single: opened.single.map((path) => prefix + path) };
  const file = arrival.single[0] ?? paths.find(isKustomizationName) ?? helm?.firstValuesFile(paths) ?? paths[0];
  useIntake.setState({ waiting: undefined, skipped: opened.skipped });
  if (isAdded) {
    // A chart that another build asks for is not what the reader came to read.
    const view = dependency !== undefined || (helm && asksForCharts()) ? scenario.view : { ...scenario.view, file };
    const after = { ...scenario, files: { ...scenario.files, ...files }, view };
    change(title, helm?.arranged(after, arrival) ?? after, { ...spare, ...under(prefix, opened.spare) });
  } else {
    const helmArgs = helm?.arranged({ files }, arrival).settings?.helmArgs;
    replaceFiles(title, files, { file, helmArgs, spare: opened.spare });
    if (arrival.single.length === 0) await followChosen();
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
