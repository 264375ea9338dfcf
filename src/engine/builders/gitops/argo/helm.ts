import { stringNode } from '../../../model/build.ts';
import { defineRule } from '../../../model/finding.ts';
import type { Manifest } from '../../../model/manifest.ts';
import {
  at,
  booleanAt,
  contentOf,
  itemsAt,
  mapAt,
  type Node,
  type Scalar,
  scalarAt,
  textAt,
} from '../../../model/node.ts';
import { headOriginOf, placeText } from '../../../model/origin.ts';
import { joinPath } from '../../../model/paths.ts';
import { unknown, valueText } from '../../../model/value.ts';
import type { Assignments, ValuesLayer } from '../../chart-renderer.ts';
import { shownUrl } from '../../releases/remote-chart.ts';
import type { ChartChoice } from '../charts/choose.ts';
import { deployRelease } from '../charts/deploy.ts';
import { embeddedValues } from '../charts/embedded-values.ts';
import { globEndings, globFolder, globTest } from '../glob.ts';
import { isOwnUrl, ownTree } from '../own-files.ts';
import type { Step } from '../step.ts';
import type { Tree } from '../tree.ts';
import { expanded } from './build-variables.ts';

const valuesHidden = defineRule(
  'argo-values-hidden',
  'warning',
  '`valuesObject` makes Argo CD ignore `values` whole.',
  'Move the entries of `values` into `valuesObject`.',
);
const fileSkipped = defineRule(
  'argo-value-file-skipped',
  'info',
  '`ignoreMissingValueFiles` skips a file that is not there.',
  'If the file should count, correct its path. It starts from the chart or, with a `/` first, from the repository’s top.',
);

/** What the helm-secrets plugin takes in front of the path of a file that SOPS has encrypted. */
const HELM_SECRETS = /^secrets(?::\/\/|\+[\w-]+:\/\/[^?]*\?)/;

interface Located {
  readonly item: Scalar;
  readonly tree: Tree;
  readonly path: string;
}

/** One Helm source of an Application. */
class HelmSource {
  readonly #step: Step;
  readonly #source: Node;
  readonly #helm: Node | undefined;
  readonly #chart: ChartChoice;

  constructor(step: Step, source: Node, chart: ChartChoice) {
    this.#step = step;
    this.#source = source;
    this.#helm = at(source, 'helm');
    this.#chart = chart;
  }

  #unknownFile(item: Scalar, why: string): undefined {
    const name = shownUrl(item.text);
    return this.#step.doubt(item, `${name} ${why}, and may change any value of ${this.#step.who}.`, name);
  }

  /** A path is relative to the chart; `/` starts at the top of the repository, and `$name/` at that of another source. */
  #locate(item: Scalar): Located | undefined {
    const step = this.#step;
    const [, name, rest = ''] = /^\$([^/]+)\/(.*)$/s.exec(item.text) ?? [];
    const other =
      name === undefined ? undefined : itemsAt(step.spec, 'sources').find((each) => textAt(each, 'ref') === name);
    if (name !== undefined && !other && !/^\{?ARGOCD_APP_/.test(name)) step.fail(item, `No source has ref: ${name}.`);
    const written = expanded(step, this.#source, other ? { ...item, text: rest, value: rest } : item).text.replace(
      HELM_SECRETS,
      '',
    );
    if (other) {
      if (!isOwnUrl(step, textAt(other, 'repoURL') ?? '')) return this.#unknownFile(item, 'is in another repository');
      const tree = ownTree(step, scalarAt(other, 'targetRevision'));
      return { item, tree, path: tree.locate(written) };
    }
    if (/^[a-z][\w+-]*:\/\//.test(written)) return this.#unknownFile(item, 'is fetched when Argo CD builds');
    const { found, source } = this.#chart;
    if (!found) return this.#unknownFile(item, 'belongs to a chart that is not among the files');
    const { tree, folder } = found;
    return {
      item,
      tree,
      path: written.startsWith('/') && !source?.isStandIn ? tree.locate(written) : joinPath(folder, `./${written}`),
    };
  }

  /** False where the file is left out. One that may exist outside the files is kept, for Helm to say so. */
  #keepsAbsent({ item, path }: Located): boolean {
    const step = this.#step;
    if (booleanAt(this.#helm, 'ignoreMissingValueFiles')) {
      step.say(
        fileSkipped({ at: headOriginOf(item), summary: `${path} is not among the files, so ${step.who} skips it.` }),
      );
      return false;
    }
    const remedy = 'A path is relative to the chart, and one that begins with / to the top of the repository.';
    const realError = `open ${path}: no such file or directory`;
    if (step.context.settings.complete)
      step.fail(item, `The values file ${path} does not exist.`, { remedy, realError });
    return true;
  }

  /** A file counts once, and where it is named outright, a glob leaves it to that place. */
  #valueFiles(): ValuesLayer[] {
    const items = itemsAt(this.#helm, 'valueFiles').flatMap(
      (item) => (item.type === 'scalar' && this.#locate(item)) || [],
    );
    const named = new Set(items.map(({ path }) => path));
    const layers = new Map<string, ValuesLayer>();
    for (const each of items) {
      const { item, tree, path } = each;
      const isMatch = /[*?[]/.test(path) && globTest(path, { starCrossesSlashes: 'double', hasBraces: true });
      const found = isMatch
        ? tree.search(globFolder(path), globEndings(path)).filter(isMatch)
        : tree.file(path, 'values')
          ? [path]
          : [];
      const paths = found.length > 0 || !this.#keepsAbsent(each) ? found : [path];
      for (const file of paths.filter((other) => other === path || !named.has(other))) {
        if (isMatch) tree.file(file, 'values');
        if (!layers.has(file)) layers.set(file, { kind: 'file', path: file, at: headOriginOf(item) });
      }
    }
    return [...layers.values()];
  }

  #inlineValues(): ValuesLayer[] {
    const step = this.#step;
    const [object, text] = [mapAt(this.#helm, 'valuesObject'), at(this.#helm, 'values')];
    if (text) step.expectString(text, 'helm.values');
    if (object && textAt(text)?.trim()) {
      const summary = `These values do nothing: valuesObject, at ${placeText(headOriginOf(object))}, hides them whole.`;
      step.say(valuesHidden({ at: headOriginOf(text), summary, remedy: 'Move them into valuesObject.' }));
    }
    const values = object ?? (text?.type === 'scalar' ? embeddedValues(step, text, 'helm.values', text) : undefined);
    return values ? [{ kind: 'inline', title: step.who, detail: object ? 'valuesObject' : 'values', values }] : [];
  }

  #parameter(entry: Node): Assignments {
    const name = textAt(entry, 'name') ?? '';
    const written = scalarAt(entry, 'value') ?? stringNode('', entry);
    this.#step.expectString(at(entry, 'value') ?? written, `The value of parameter ${name}`);
    const from = expanded(this.#step, this.#source, written, /env[^.]*\.(\w+)$/i.exec(name)?.[1]);
    const value = valueText(contentOf(from));
    const text = `${name}=${/^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,')}`;
    const flag = booleanAt(entry, 'forceString') ? '--set-string' : '--set';
    return { kind: 'flag', flag, text, from, title: this.#step.who, detail: `parameter ${name}` };
  }

  #fileParameter(entry: Node): Assignments {
    const name = textAt(entry, 'name') ?? '';
    const item = scalarAt(entry, 'path') ?? this.#step.fail(entry, 'A file parameter needs a path.');
    const located = this.#locate(item);
    const column = { kind: 'flag', title: this.#step.who, detail: `file parameter ${name}` } as const;
    if (located && (located.tree.file(located.path, 'data') || this.#step.context.settings.complete))
      return { ...column, flag: '--set-file', text: `${name}=${located.path.replaceAll(',', '\\,')}`, from: item };
    if (located) this.#unknownFile(item, 'is not among the files');
    const from = stringNode(unknown(`the content of the file for ${name}`), item);
    return { ...column, flag: '--set-string', text: `${name}=${from.text}`, from };
  }

  /** Weakest first. */
  layers(): ValuesLayer[] {
    const parameters = itemsAt(this.#helm, 'parameters').map((entry) => this.#parameter(entry));
    return [
      ...this.#valueFiles(),
      ...this.#inlineValues(),
      ...parameters.filter(({ flag }) => flag === '--set'),
      ...parameters.filter(({ flag }) => flag !== '--set'),
      ...itemsAt(this.#helm, 'fileParameters').map((entry) => this.#fileParameter(entry)),
    ];
  }
}

/** Runs `helm template` as Argo CD does, which never creates a chart's tests. */
export function deployHelm(step: Step, source: Node, chart: ChartChoice): readonly Manifest[] {
  const helm = at(source, 'helm');
  return deployRelease(step, chart, {
    name: textAt(helm, 'releaseName') || step.subject.name,
    namespace: textAt(helm, 'namespace') || step.outcome.targetNamespace || step.context.settings.namespace,
    values: new HelmSource(step, source, chart).layers(),
    kubeVersion: textAt(helm, 'kubeVersion'),
    apiVersions: itemsAt(helm, 'apiVersions').flatMap((item) => textAt(item) ?? []),
    hasCluster: true,
    includeCrds: !booleanAt(helm, 'skipCrds'),
    skipTests: true,
    skipSchemaValidation: booleanAt(helm, 'skipSchemaValidation'),
    serverSideApply: false,
  });
}
