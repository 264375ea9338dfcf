import type { DeployedRelease } from '../../gitops-report.ts';
import { placeOf } from '../../model/origin.ts';
import { sameValue } from '../../model/value.ts';
import type { Candidate, Container, DataObject, Report } from '../../report.ts';
import { withoutHash } from '../compare/unknowns.ts';
import type { Both } from './builds.ts';
import { keyOfLine, rowNamed, type Traceable, type Tracer } from './causes.ts';
import type { EditedFile, Edits } from './edits.ts';
import type { EditedLine, IdleEdit, Revision } from './types.ts';
import { pairReleases, releaseLabel } from './values.ts';

type Idle = Omit<IdleEdit, 'reachesOthers' | 'misses'> & { readonly misses: IdleEdit['misses'][number][] };

const ENV_REFERENCES = new Set(['configMapRef', 'secretRef', 'configMapKeyRef', 'secretKeyRef']);
const WORKLOAD_GROUP = /^(?:v1|apps\/.*|batch\/.*)$/;

/** Whether anything but a known pod's variables may use an object: a volume, an Ingress, a Flux object, an operator. */
function isUsedOtherwise({ manifests, gitops }: Report, { name, mountedBy }: DataObject): boolean {
  const isInValues = gitops?.releases.some(({ values }) => values.some(({ value }) => value === withoutHash(name)));
  if (mountedBy.length > 0 || isInValues) return true;
  return manifests.some(({ metadata: _, ...rest }) => {
    const isKnown = WORKLOAD_GROUP.test(String(rest.apiVersion));
    let isNamed = false;
    JSON.stringify(rest, (key, value: unknown) => {
      isNamed ||= value === name && !(isKnown && (key !== 'name' || rest.kind !== 'ServiceAccount'));
      return isKnown && ENV_REFERENCES.has(key) ? undefined : value;
    });
    return isNamed;
  });
}

/** A container, or a release whose chart is not at hand with its values for rows. */
type Table = Pick<Container, 'id' | 'ownEnv' | 'unset' | 'linkRows'>;

const tableOf = (release: DeployedRelease): Table => ({ id: releaseLabel(release), ownEnv: release.values, unset: [] });

const candidatesNamed = (container: Table | undefined, name: string): readonly Candidate[] => {
  const row = rowNamed(container, name);
  return row ? [row.winner, ...row.shadowed] : (container?.unset.find((each) => each.name === name)?.candidates ?? []);
};

/** Gathers, build by build, the edited lines that give a value which some container, or every one, does not get. */
export class IdleEdits {
  readonly #edits: Edits;
  readonly #tracer: Tracer;
  readonly #idle = new Map<string, Idle>();
  /** The edited lines that have an effect somewhere. */
  readonly #live = new Set<string>();

  constructor(edits: Edits, tracer: Tracer) {
    this.#edits = edits;
    this.#tracer = tracer;
  }

  markLive(lines: readonly EditedLine[]): void {
    for (const line of lines) this.#live.add(keyOfLine(line));
  }

  /** The first line of a place that an edit wrote anew, or took out with nothing in its stead. */
  #editedAt(side: Revision, place: Parameters<Tracer['at']>[1]): EditedLine | undefined {
    return this.#tracer.at(side, place).find((line) => {
      const edit = this.#edits.editOf(line);
      return !this.#edits.isMoved(line) && (side === 'after' || edit?.after.start === edit?.after.end);
    });
  }

  #note(line: EditedLine, about: Pick<Idle, 'kind' | 'name' | 'reason' | 'winner'>): Idle {
    const idle = this.#idle.get(keyOfLine(line)) ?? { ...line, ...about, misses: [] };
    this.#idle.set(keyOfLine(line), idle);
    return idle;
  }

  #addLosers(build: string, side: Revision, container: Table, other: Table | undefined): void {
    const add = (name: string, losers: readonly Candidate[], winner?: Candidate): void => {
      for (const loser of losers) {
        const line =
          loser.holder?.kind === 'Service' || loser.fate === 'skipped' ? undefined : this.#editedAt(side, loser);
        const isSame = (each: Candidate): boolean => each.file === loser.file && sameValue(each.value, loser.value);
        if (!line || candidatesNamed(other, name).some(isSame)) continue;
        const at = loser.cause ?? (winner && placeOf(winner));
        const reason = `It ${side === 'after' ? 'is' : 'was'} ${loser.fate}: ${loser.reason}`;
        const { misses } = this.#note(line, {
          kind: 'shadowed',
          name,
          reason,
          winner: at && { file: at.file, line: at.line },
        });
        if (misses.at(-1)?.container !== container.id || misses.at(-1)?.build !== build)
          misses.push({ build, container: container.id });
      }
    };
    for (const { name, winner, shadowed } of container.ownEnv) {
      for (const place of [winner, ...((winner as Traceable).inputs ?? [])])
        this.markLive(this.#tracer.at(side, place));
      add(name, shadowed, winner);
    }
    for (const { name, candidates } of container.unset) add(name, candidates);
  }

  #addKeys(report: Report): void {
    for (const object of report.objects?.data ?? []) {
      const edited = object.keys.flatMap((place) => {
        const line = this.#editedAt('after', place.entry);
        return line ? [{ line, place }] : [];
      });
      const isUsed = edited.length > 0 && isUsedOtherwise(report, object);
      for (const { line, place } of edited) {
        const unread = `No container in the files reads this key of ${object.kind} ${withoutHash(object.name)}, as a variable or as a file.`;
        // A key may hold a chart's values, and then each of its lines has a fate of its own.
        if (
          this.#idle.has(keyOfLine(line)) &&
          this.#idle.get(keyOfLine(line))?.name !== place.key &&
          line.line > (place.entry?.line ?? 0)
        )
          continue;
        if (isUsed && !place.loss) this.markLive([line]);
        else
          this.#note(line, { kind: place.loss ? 'shadowed' : 'unread', name: place.key, reason: place.loss ?? unread });
      }
    }
  }

  #addValues({ helm }: Report): void {
    for (const release of helm?.releases ?? []) {
      if (!release.layers.some(({ path, file }) => this.#edits.touches('after', path ?? file))) continue;
      for (const key of release.keys) {
        const line = this.#editedAt('after', key);
        const { fate, path, reason = '', cause } = key;
        const winner = cause && { file: cause.file, line: cause.line };
        if (line && (fate === 'read' || fate === 'unknown')) this.markLive([line]);
        else if (line)
          this.#note(line, { kind: fate === 'overridden' ? 'shadowed' : 'unread', name: path, reason, winner });
      }
    }
  }

  addBuild(build: string, reports: Both<Report>): void {
    for (const [side, otherSide] of [
      ['after', 'before'],
      ['before', 'after'],
    ] as const) {
      const others = new Map(reports[otherSide].containers.map((container) => [container.id, container]));
      for (const container of reports[side].containers) {
        const other = others.get(container.id);
        // All the text of a container that comes or goes is edited, and none of it by mistake.
        if (other) this.#addLosers(build, side, container, other);
        else for (const { winner } of container.ownEnv) this.markLive(this.#tracer.at(side, winner));
      }
    }
    for (const { before, after } of pairReleases(reports))
      if (before && after) this.#addLosers(build, 'after', tableOf(after), tableOf(before));
    this.#addValues(reports.after);
    this.#addKeys(reports.after);
  }

  addUnread(file: EditedFile): void {
    const line = file.edits.flatMap((edit) => this.#edits.linesIn(edit))[0];
    if (line) this.#note(line, { kind: 'unread', reason: 'No build reads this file.' });
  }

  list(): IdleEdit[] {
    return [...this.#idle].flatMap(([key, idle]) => {
      const reachesOthers = this.#live.has(key);
      return reachesOthers && idle.misses.length === 0 ? [] : [{ ...idle, reachesOthers }];
    });
  }
}
