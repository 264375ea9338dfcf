import { stringNode, withEntry } from '../../model/build.ts';
import type { EnvEntry } from '../../model/env-entry.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, type MapNode, type Past, type Writer } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import type { Releases } from '../../model/release.ts';
import { credited, FIRST_RANK, ignored, nameOf, withItems } from '../entries.ts';
import { postgresReleases } from './releases.ts';

const entryDropped = defineRule(
  'postgres-entry-dropped',
  'warning',
  'postgres-operator drops or renames a variable that you set.',
  'Use the name that the container gets, or one that the operator does not set itself.',
);

const keepsCase = postgresReleases.change(
  '1.8.1',
  'Names keep their case. 1.8.0 turns the names that you give to upper case.',
);

/** A source of entries. `noun` names it in a sentence. */
export interface EnvWriter extends Writer {
  readonly noun: string;
}

const FIRST_WINS = 'The operator keeps the first entry of a name, ignoring case.';
const LAST_WINS = 'The operator appends this entry whether or not the list has the name.';

const source = (
  rank: number,
  layer: string,
  title: string,
  detail: string,
  noun: string,
  wins = FIRST_WINS,
): EnvWriter => ({
  id: layer,
  layer,
  title,
  detail,
  noun,
  rank: FIRST_RANK + rank,
  wins,
});

export const TLS = source(0, 'tls', 'TLS', 'spec.tls', 'spec.tls');
export const WAL = source(1, 'wal-settings', 'WAL settings', 'operator config', 'the operator’s WAL settings');
export const POD_CONFIGMAP = source(2, 'pod-configmap', 'pod ConfigMap', 'operator config', 'the pod ConfigMap');
export const POD_SECRET = source(3, 'pod-secret', 'pod Secret', 'operator config', 'the pod Secret');
export const SPEC_ENV = source(4, 'spec.env', 'spec.env', 'manifest', 'spec.env');
export const SIDECAR_ENV = source(4, 'sidecar', 'sidecar', 'env', 'the sidecar’s env');
export const STANDBY = source(5, 'standby', 'standby', 'spec.standby', 'spec.standby', LAST_WINS);
export const CLONE = source(6, 'clone', 'clone', 'spec.clone', 'spec.clone', LAST_WINS);
export const OPERATOR = source(
  7,
  'operator',
  'operator',
  'own variables',
  'the operator',
  'The operator sets it itself.',
);
export const CRONJOB_SECRET = source(
  8,
  'cronjob-secret',
  'cronjob Secret',
  'operator config',
  'the cronjob Secret',
  LAST_WINS,
);

/** The sources in which users choose the names. Among themselves they override each other by design. */
const USER_SOURCES: readonly (Writer | undefined)[] = [SPEC_ENV, SIDECAR_ENV, POD_SECRET, POD_CONFIGMAP];

export const placeOfEntry = (entry: EnvEntry): ReturnType<typeof headOriginOf> =>
  headOriginOf(entry) ?? headOriginOf(at(entry, 'value'));

/** How to set a name that `winner` holds. */
export function remedyAgainst({ writer, label = '' }: EnvEntry): string {
  if (USER_SOURCES.includes(writer)) return 'Keep one of the two.';
  const setting = /^the operator’s (?:default )?(\w+)$|^(spec\.\w+\.\w+)$/.exec(label);
  if (setting) return `Set ${setting[1] ?? setting[2]} instead.`;
  return writer === OPERATOR
    ? 'Use another name: this one is the operator’s.'
    : `Take ${label} out, and set all of its variables in spec.env.`;
}

/** An `env` list as the operator builds it. */
export class EnvList {
  readonly items: EnvEntry[] = [];
  readonly findings: Finding[] = [];
  readonly #lost: Past[] = [];
  readonly #byFoldedName = new Map<string, EnvEntry>();
  readonly #releases: Releases;
  #mayBeOverriddenBy: readonly string[] = [];

  constructor(releases: Releases) {
    this.#releases = releases;
  }

  /** Appends, whatever is there. */
  push(from: EnvWriter, entries: readonly EnvEntry[]): this {
    for (const entry of entries) this.#append(credited(entry, from, from.noun));
    return this;
  }

  /** Appends each entry whose name no earlier one has, ignoring case. */
  addIfNew(from: EnvWriter, entries: readonly EnvEntry[]): this {
    for (const given of entries) {
      const entry = credited(
        this.#mayBeOverriddenBy.length > 0 ? { ...given, mayBeOverriddenBy: this.#mayBeOverriddenBy } : given,
        from,
        from.noun,
      );
      const earlier = this.#byFoldedName.get(nameOf(entry).toUpperCase());
      if (earlier) this.#drop(entry, from, earlier);
      else this.#append(keepsCase.in(this.#releases) ? entry : this.#upperCased(entry));
    }
    return this;
  }

  /** Notes a source whose keys are not all known, and which beats whatever is offered later. */
  addUnknownSource(source: string): void {
    this.#mayBeOverriddenBy = [...this.#mayBeOverriddenBy, source];
  }

  into(container: MapNode): MapNode {
    return withItems(container, 'env', this.items, this.#lost);
  }

  #append(entry: EnvEntry): void {
    this.items.push(entry);
    this.#byFoldedName.set(nameOf(entry).toUpperCase(), entry);
  }

  #upperCased(entry: EnvEntry): EnvEntry {
    const [variable, upper] = [nameOf(entry), nameOf(entry).toUpperCase()];
    if (variable === upper) return entry;
    const reason = `Before ${keepsCase.from}, the operator turns the name into ${upper}.`;
    const remedy = `Read ${upper}, or move to ${keepsCase.from} or later.`;
    this.#lost.push(ignored(entry, reason));
    this.findings.push(
      entryDropped({ at: placeOfEntry(entry), summary: `${variable} is not set. ${reason}`, remedy, variable }),
    );
    return withEntry(entry, 'name', stringNode(upper, at(entry, 'name')));
  }

  #drop(entry: EnvEntry, from: EnvWriter, earlier: EnvEntry): void {
    // Each bucket brings the same scope variables again.
    if (from === WAL && earlier.writer === WAL) return;
    const [variable, kept] = [nameOf(entry), nameOf(earlier)];
    const reason = `${FIRST_WINS} ${kept} from ${earlier.label} comes earlier.`;
    this.#lost.push(ignored(entry, reason, earlier.source ? earlier : at(earlier, 'value')));
    const isByDesign = kept === variable && earlier.writer !== from && USER_SOURCES.includes(earlier.writer);
    if (isByDesign || (kept === variable && !USER_SOURCES.includes(from))) return;
    this.findings.push(
      entryDropped({
        at: placeOfEntry(entry) ?? placeOfEntry(earlier),
        summary: `${variable} from ${from.noun} never reaches the pod. ${reason}`,
        remedy: remedyAgainst(earlier),
        variable,
      }),
    );
  }
}
