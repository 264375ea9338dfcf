import { derived } from '../../../model/caches.ts';
import type { Finding } from '../../../model/finding.ts';
import type { HelmRelease } from '../../../model/helm-summary.ts';
import { shownFolder } from '../../../model/paths.ts';
import type { Container } from '../../../report.ts';
import type { Render } from '../render/render-release.ts';
import { describeLayers } from '../values/layers.ts';
import { secretValuesOf } from './secret-values.ts';

const secretValuesIn = derived(({ manifests }: Render) => secretValuesOf(manifests));

export function summarize(
  render: Render,
  containers: readonly Container[],
): { findings: Finding[]; release: HelmRelease } {
  const { request, chart, release, failed, lacks } = render;
  const layers = release
    ? [...new Map(release.layers.map(({ summary }) => [summary.id, summary])).values()]
    : describeLayers(request.values, (path) => !render.filesRead.has(path) || render.filesRead.get(path));
  return {
    findings: [],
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
      containers: containers.map(({ id }) => id),
      keys: [],
      skipped: [],
    },
  };
}
