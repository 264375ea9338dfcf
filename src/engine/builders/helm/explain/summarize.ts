import { derived } from '../../../model/caches.ts';
import type { Finding } from '../../../model/finding.ts';
import type { EnvKey, HelmRelease, SkippedVariable, UnsetKey, ValuesKey } from '../../../model/helm-summary.ts';
import type { Origin } from '../../../model/origin.ts';
import { shownFolder } from '../../../model/paths.ts';
import type { Container } from '../../../report.ts';
import { chartSetsFindings } from '../findings/chart-sets.ts';
import { formFindings } from '../findings/forms.ts';
import { listFindings } from '../findings/lists.ts';
import { droppedFindings, unreadFindings } from '../findings/unread.ts';
import { valueFindings, wordFindings } from '../findings/value-traps.ts';
import { isComplete, type Render, type Rendered, usesServerSide } from '../render/render-release.ts';
import { describeLayers, isUsers } from '../values/layers.ts';
import { followersOf } from './followers.ts';
import { keysOf, unsetKeysOf } from './keys.ts';
import { type PrintedContainer, printedContainers, printedValues, printedWords } from './printed.ts';
import { Reading } from './reading.ts';
import { textNamedBySecrets, valuesNamedBySecrets } from './secret-mentions.ts';
import { secretValuesOf } from './secret-values.ts';
import { envKeysOf, skippedVariables } from './skipped.ts';

const readingOf = derived(({ release, run }: Rendered) => new Reading(release, run));
const unsetKeysIn = derived(unsetKeysOf);
const secretValuesIn = derived(({ manifests }: Render) => secretValuesOf(manifests));
const keysIn = derived((render: Render) =>
  keysOf(render.release?.layers ?? [], isComplete(render) ? readingOf(render) : undefined),
);

const layerFindings = derived((render: Rendered): Finding[] => [
  ...listFindings(readingOf(render)),
  ...droppedFindings(render.release.layers, render.releases),
]);

const foundByContainer = derived((_: Rendered) => new WeakMap<Container, Finding[]>());

function containerFindings(render: Rendered, printed: PrintedContainer): Finding[] {
  const known = foundByContainer(render);
  const findings = known.get(printed.container) ?? [
    ...printedValues(render, printed).flatMap((value) => valueFindings(render, value)),
    ...printedWords(printed).flatMap((word) => wordFindings(render, word)),
    ...chartSetsFindings(render.release, printed),
  ];
  known.set(printed.container, findings);
  return findings;
}

function findingsOf(
  render: Rendered,
  printed: readonly PrintedContainer[],
  skipped: () => readonly SkippedVariable[],
): Finding[] {
  const own = printed.flatMap((each) => containerFindings(render, each));
  if (!render.release.layers.some(isUsers)) return own;
  const unread = unreadFindings(readingOf(render), (paths) => followersOf(render, printed, skipped, paths));
  return [...unread, ...layerFindings(render), ...formFindings(render.release, printed), ...own];
}

/** Templates that run and print no YAML have most often been given variables in the other form. */
const likelyCauses = ({ release, run }: Render): Finding[] => (release && run ? formFindings(release) : []);

export function summarize(
  render: Render,
  containers: readonly Container[],
): { findings: Finding[]; release: HelmRelease } {
  const { request, chart, release, failed, lacks } = render;
  const layers = release
    ? [...new Map(release.layers.map(({ summary }) => [summary.id, summary])).values()]
    : describeLayers(request.values, (path) => !render.filesRead.has(path) || render.filesRead.get(path));
  const printed = printedContainers(render, containers);
  let skipped: SkippedVariable[] | undefined;
  let envKeys: EnvKey[] | undefined;
  const listSkipped = (): readonly SkippedVariable[] => {
    skipped ??= isComplete(render) ? skippedVariables(render.release, render.run, printed) : [];
    return skipped;
  };
  return {
    findings: isComplete(render) ? findingsOf(render, printed, listSkipped) : likelyCauses(render),
    release: {
      name: request.name,
      namespace: request.namespace,
      chart: {
        folder: shownFolder(request.chart),
        name: chart?.metadata.name ?? '',
        version: chart?.metadata.version ?? '',
      },
      failed,
      layers,
      missing: lacks.flatMap((lack) => lack.chart ?? []),
      secretValues: secretValuesIn(render),
      containers: printed.map(({ container }) => container.id),
      serverSideApply: usesServerSide(render),
      get likelySecretValues(): readonly Origin[] {
        return release ? valuesNamedBySecrets(release, failed) : textNamedBySecrets(render);
      },
      get keys(): readonly ValuesKey[] {
        return keysIn(render).leaves;
      },
      get parentKeys(): readonly ValuesKey[] {
        return keysIn(render).parents;
      },
      get unsetKeys(): readonly UnsetKey[] {
        return isComplete(render) ? unsetKeysIn(render) : [];
      },
      get skipped(): readonly SkippedVariable[] {
        return listSkipped();
      },
      get envKeys(): readonly EnvKey[] {
        envKeys ??= release ? envKeysOf(release, printed) : [];
        return envKeys;
      },
    },
  };
}
