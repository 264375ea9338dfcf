import { type Node, textAt } from '../../../model/node.ts';
import { headOriginOf } from '../../../model/origin.ts';
import { baseName, joinPath, shownFolder } from '../../../model/paths.ts';
import { kubectlDialect } from '../../../read/dialect.ts';
import { readDocuments } from '../../../read/documents.ts';
import { type AskedChart, type FoundChart, findRemoteChart, shownUrl } from '../../releases/remote-chart.ts';
import type { Step } from '../step.ts';
import { Tree } from '../tree.ts';

export interface ChartChoice extends FoundChart {
  /** Where the chart is, if it is among the files. */
  readonly found?: { readonly tree: Tree; readonly folder: string };
}

/** A chart of a Helm repository. One of its name among the files stands in for it. */
export function remoteChart(step: Step, named: Omit<AskedChart, 'at'>, place: Node): ChartChoice {
  const asked = { ...named, at: headOriginOf(place) };
  const tree = new Tree(step);
  tree.watchStandIn(asked);
  const chart = findRemoteChart(step.who, asked, step.context);
  return { ...chart, found: chart.source && { tree, folder: joinPath('', chart.source.folder) } };
}

/** The chart's name is the last part of the URL. */
export function ociChart(step: Step, url: string, version: string | undefined, place: Node): ChartChoice {
  const [, repository, name = url] = /^(.*)\/([^/]+)\/?$/.exec(shownUrl(url)) ?? [];
  // Helm writes the + of a version as _ in a tag.
  return remoteChart(step, { name, version: version?.replace('_', '+'), repository }, place);
}

/** A chart that the files lack, where the step has said why. */
export function absentChart(name: string, place: Node, url?: string): ChartChoice {
  return { name, at: headOriginOf(place), repository: url && shownUrl(url), findings: [], caveats: [] };
}

export function localChart(step: Step, tree: Tree, folder: string, place: Node): ChartChoice {
  const absent = absentChart(baseName(folder) || step.subject.name, place);
  const file = tree.file(joinPath(folder, 'Chart.yaml'), 'config');
  if (!file) {
    tree.use([{ path: folder, role: 'folder' }]);
    return step.lack(place, joinPath(folder, 'Chart.yaml'), 'Chart.yaml file is missing') ?? absent;
  }
  const metadata = readDocuments(file.name, file.text, kubectlDialect, step.context.caches)[0]?.root;
  const source = { folder: shownFolder(folder), version: textAt(metadata, 'version') ?? '', isStandIn: false };
  return { ...absent, name: textAt(metadata, 'name') ?? absent.name, source, found: { tree, folder } };
}
