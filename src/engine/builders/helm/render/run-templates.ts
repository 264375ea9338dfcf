import type { Caches } from '../../../model/caches.ts';
import type { MapNode, Node, Scalar } from '../../../model/node.ts';
import type { SourceText, Span } from '../../../model/origin.ts';
import { baseName } from '../../../model/paths.ts';
import { byText } from '../../../model/prose.ts';
import type { Releases } from '../../../model/release.ts';
import { bool, type Datum, type Dict, dict, fromNode, int, str } from '../../../template/datum.ts';
import { helmFunctions, withoutNoValue } from '../../../template/functions/helm.ts';
import type { Budget } from '../../../template/rendered-text.ts';
import { Templates } from '../../../template/templates.ts';
import { type Decision, decide } from '../../../template/trace.ts';
import { chosenPiece, type TracedText } from '../../../template/traced-text.ts';
import type { Usage } from '../../../template/usage.ts';
import type { Installed } from '../chart/dependencies.ts';
import { fieldOf } from '../chart/metadata.ts';
import { helmReleases } from '../releases.ts';
import { type Cluster, capabilitiesDatum } from './capabilities.ts';
import { chartDatum } from './chart-datum.ts';
import type { Query } from './lookup.ts';
import { filesDatum, valuesDatum } from './objects.ts';

export interface RunOptions {
  readonly name: string;
  readonly namespace: string;
  readonly isUpgrade: boolean;
  readonly cluster: Cluster;
  readonly releases: Releases;
  readonly caches: Caches;
  isInteger(scalar: Scalar): boolean;
  /** `from` is the template that is being rendered. */
  lookup(query: Query, from: SourceText | undefined): Datum | undefined;
}

/** What one template printed. */
export interface Output {
  /** As Helm names it: `shop/charts/redis/templates/service.yaml`. */
  readonly name: string;
  readonly source: SourceText;
  readonly text: TracedText;
}

export interface Run {
  readonly outputs: readonly Output[];
  readonly usage: Usage;
  /** What is left for reading the outputs. */
  readonly budget: Budget;
  /** Values that were read through a method of `.Values`, and whether with all that they hold. */
  readonly readByMethod: ReadonlyMap<Node, boolean>;
  /** What `.Capabilities.APIVersions.Has` was called with, and where. */
  readonly askedApis: ReadonlyMap<string, Span | undefined>;
}

interface Renderable {
  readonly name: string;
  readonly source: SourceText;
  readonly basePath: string;
  /** The number of steps in its name. */
  readonly depth: number;
  /** The `.` of its chart, which all the chart's templates share. */
  readonly top: Dict;
  /** What switched its chart on. */
  readonly when: Decision | undefined;
}

function decisionFor(parent: Installed, name: string, outer: Decision | undefined): Decision | undefined {
  const choice = parent.choices.find((each) => each.name === name);
  if (!choice?.switches.length) return outer;
  const at = fieldOf(choice.dependency.node, 'condition') ?? fieldOf(choice.dependency.node, 'tags');
  return decide(
    { keyword: 'condition', at, holds: true, by: { from: choice.switches.map((node) => ({ node })) } },
    outer,
  );
}

const decidedBy = (printed: TracedText, when: Decision | undefined): TracedText =>
  when ? { text: printed.text, pieces: printed.pieces.map((each) => chosenPiece(each, when)) } : printed;

/** Renders every template of a chart and of its subcharts, in Helm's order. Throws a `TemplateError`. */
export function runTemplates(root: Installed, values: MapNode, options: RunOptions): Run {
  const { releases, isUpgrade } = options;
  const readByMethod = new Map<Node, boolean>();
  const asValues = (map: Dict): Dict =>
    valuesDatum(
      map,
      releases,
      ({ node }, isWhole) => node && readByMethod.set(node, isWhole || !!readByMethod.get(node)),
    );
  const release = dict(
    Object.entries({
      Name: str(options.name),
      Namespace: str(options.namespace),
      IsUpgrade: bool(isUpgrade),
      IsInstall: bool(!isUpgrade),
      Revision: int(1),
      Service: str('Helm'),
    }),
  );
  const askedApis = new Map<string, Span | undefined>();
  const capabilities = capabilitiesDatum(options.cluster, releases, askedApis);
  const renderables: Renderable[] = [];
  const addChart = (installed: Installed, path: string, own: Datum | undefined, when?: Decision): Dict => {
    const ownValues = own?.kind === 'map' ? own : dict();
    const subcharts = installed.subcharts.map((each) => {
      const inner = addChart(
        each,
        `${path}/charts/${each.name}`,
        ownValues.value.get(each.name),
        decisionFor(installed, each.name, when),
      );
      return [each.name, inner] as const;
    });
    const top = dict(
      Object.entries({
        Chart: chartDatum(installed, installed === root, releases),
        Files: filesDatum(installed.chart.files),
        Release: release,
        Capabilities: capabilities,
        Values: asValues(ownValues),
        Subcharts: dict(subcharts),
      }),
    );
    for (const [name, source] of installed.chart.templates) {
      if (installed.chart.metadata.isLibrary && !baseName(name).startsWith('_')) continue;
      const full = `${path}/${name}`;
      renderables.push({ name: full, source, basePath: `${path}/templates`, depth: full.split('/').length, top, when });
    }
    return top;
  };
  addChart(root, root.name, fromNode(values, options.isInteger));
  // The deepest come first, so that a parent's definition of a name replaces its subchart's.
  renderables.sort((a, b) => b.depth - a.depth || byText(b.name, a.name));

  let current: SourceText | undefined;
  const lookup = (...query: Query): Datum | undefined => options.lookup(query, current);
  const functions = helmFunctions({ release: helmReleases.chosen(releases), lookup });
  const templates = new Templates({ caches: options.caches, functions, missingKey: 'zero' });
  for (const { name, source } of renderables) templates.add(name, source);
  const outputs = renderables.flatMap(({ name, source, basePath, top, when }): Output[] => {
    if (baseName(name).startsWith('_')) return [];
    current = source;
    top.value.set('Template', asValues(dict(Object.entries({ Name: str(name), BasePath: str(basePath) }))));
    const text = decidedBy(templates.render(name, asValues(top)), when);
    return name.endsWith('NOTES.txt') ? [] : [{ name, source, text: withoutNoValue(text) }];
  });
  return { outputs, usage: templates.usage, budget: templates.budget, readByMethod, askedApis };
}
