import type { Started } from '../kubelet/run-pod.ts';
import { type Caveat, mergeCaveats } from '../model/caveat.ts';
import { containerWith } from '../model/container.ts';
import type { Finding } from '../model/finding.ts';
import { flatMap } from '../model/lists.ts';
import { placeOf } from '../model/origin.ts';
import type { Container } from '../report.ts';

/** The errors for which some text gives no object, or perhaps not the one that was meant. */
const UNREAD: ReadonlyMap<string, string> = new Map([
  ['yaml-syntax', 'A document cannot be read, so what it holds is not known.'],
  ['not-an-object', 'A document is no Kubernetes object, so what it was meant to hold is not known.'],
  ['unrendered-template', 'A template is not rendered, so the objects that it makes are not known.'],
  ['input-limit', 'A part of the input is past a limit, and is left out.'],
]);

function caveatsOfFinding(finding: Finding, started: readonly Started[]): Caveat[] {
  const { rule, severity, summary, file } = finding;
  const unread = severity === 'error' || rule === 'unrendered-template' ? UNREAD.get(rule) : undefined;
  if (unread) return [{ ...placeOf(finding), message: unread }];
  if (rule === 'kind-not-modelled') return [{ ...placeOf(finding), message: summary, containers: [] }];
  if (rule !== 'image-file-assumed') return [];
  return started.flatMap(({ id, container }) => {
    const variables = container().ownEnv.flatMap(({ name, winner }) =>
      winner.layer === 'image' && winner.file === file ? name : [],
    );
    return variables.length > 0 ? [{ ...placeOf(finding), message: summary, containers: [id], variables }] : [];
  });
}

export interface Caveated {
  readonly caveats: readonly Caveat[];
  containers(): readonly Container[];
}

/** Gathers the builder's caveats, the findings' and the containers' own, and hands each container those that bear on it. */
export function collectCaveats(
  built: readonly Caveat[],
  findings: readonly Finding[],
  started: readonly Started[],
): Caveated {
  const found = findings.flatMap((finding) => caveatsOfFinding(finding, started));
  const shared = mergeCaveats([...built, ...found], ({ file, line, message }) => `${file}:${line}\n${message}`);
  const own = mergeCaveats(
    flatMap(started, ({ caveats }) => caveats),
    ({ message }) => message,
  );
  const general = shared.filter((caveat) => !caveat.containers);
  const byId = new Map<string, Caveat[]>();
  for (const caveat of shared) {
    for (const id of caveat.containers ?? []) byId.set(id, [...(byId.get(id) ?? []), { ...caveat, containers: [id] }]);
  }
  return {
    caveats: [...shared, ...own],
    containers: () =>
      started.map((each) => {
        const container = each.container();
        const about = byId.get(container.id);
        const more = about ? [...general, ...about] : general;
        return more.length > 0
          ? containerWith(container, { caveats: [...more, ...(container.caveats ?? [])] })
          : container;
      }),
  };
}
