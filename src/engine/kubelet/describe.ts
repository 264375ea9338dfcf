import { type Caveat, mergeCaveats } from '../model/caveat.ts';
import { type LaterRows, withLaterRows } from '../model/container.ts';
import type { Definition, LinkSet } from '../model/definition.ts';
import { textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import type { Value } from '../model/value.ts';
import { hasWithheld } from '../model/withheld.ts';
import type { Container, Row, Word } from '../report.ts';
import { withheldCaveats } from './caveats.ts';
import type { ContainerContext } from './context.ts';
import { foldRows, linkRowsOf } from './rows.ts';
import { WINDOWS_NOTE } from './windows.ts';

/** What the kubelet made of a container, beside its context. */
export interface Result extends Pick<Container, 'id' | 'role' | 'status' | 'words'> {
  /** The runtime's and the image's definitions. */
  readonly below: ReadonlyMap<string, readonly Definition[]>;
}

/** A function of its own, so that the container does not keep the kubelet's context alive. */
const laterRows = (env: () => readonly Row[], links: LinkSet): LaterRows => ({
  env,
  linkRows: () => linkRowsOf(links),
});

function valuesOf(words: readonly Word[], field: Word['field']): Value[] | undefined {
  const values = words.filter((word) => word.field === field).map(({ value }) => value);
  return values.length > 0 ? values : undefined;
}

function anyWithheld(byName: Result['below']): boolean {
  for (const definitions of byName.values()) if (definitions.some(({ value }) => hasWithheld(value))) return true;
  return false;
}

/** What is not known of a container. */
export function caveatsOf({ pod, defined, links }: ContainerContext, { id, words, below }: Result): Caveat[] {
  const rows = anyWithheld(defined.byName) || anyWithheld(below) ? foldRows(defined, links, below).ownEnv : [];
  const caveats = [...(pod.workload.caveats ?? []), ...defined.caveats, ...withheldCaveats(rows, words)];
  if (caveats.length === 0) return caveats;
  return mergeCaveats(
    caveats.map((caveat) => ({ ...caveat, containers: [id] })),
    ({ message }) => message,
  );
}

/** A container as the report has it. */
export function describeContainer(context: ContainerContext, result: Result, caveats: readonly Caveat[]): Container {
  const { pod, spec, links, defined } = context;
  const { id, role, status, words, below } = result;
  const { owner, workload, variant } = pod.workload;
  const name = textAt(spec, 'name') ?? '';
  const image = textAt(spec, 'image');
  const command = valuesOf(words, 'command');
  const args = valuesOf(words, 'args');
  const { ownEnv, unset, layers, counts, allRows } = foldRows(defined, links, below);
  const notes = pod.notes.filter((note) => (note.container ?? name) === name).map(({ container: _, ...note }) => note);
  const body = {
    id,
    namespace: pod.namespace,
    kind: owner.kind,
    workload,
    ...(variant && { variant }),
    container: name,
    role,
    ...(image && { image }),
    status,
    ...headOriginOf(spec),
    ...(command && { command }),
    ...(args && { args }),
    words,
    ownEnv,
    unset,
    layers,
    counts,
    openSources: defined.openSources,
    ...(caveats.length > 0 && { caveats }),
    notes: context.isWindows ? [...notes, WINDOWS_NOTE] : notes,
  };
  return withLaterRows(body, laterRows(allRows, links));
}
