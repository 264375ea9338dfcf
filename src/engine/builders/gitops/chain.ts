import { LIMITS } from '../../limits.ts';
import { type Cache, derived } from '../../model/caches.ts';
import { isDeployerType } from '../../model/deployer-types.ts';
import { defineRule, type Finding, inputLimit } from '../../model/finding.ts';
import type { Manifest } from '../../model/manifest.ts';
import { at, itemsAt, type MapNode, textAt, toJson } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import type { CheckedSettings } from '../../scenario.ts';
import type { BuildContext } from '../builder.ts';
import { deployApplication } from './argo/application.ts';
import { deployApplicationSet } from './argo/application-set.ts';
import { deployEntry, entrySubject } from './entry.ts';
import { deployHelmRelease } from './flux/helm-release.ts';
import { deployKustomization } from './flux/kustomization.ts';
import { ObjectIndex, type Placed, place } from './objects.ts';
import { findRepository, type Repository, UNKNOWN_REPOSITORY } from './repository.ts';
import { checkSpec } from './shapes.ts';
import { type Outcome, Step, StepFailure, type Subject, type Surroundings } from './step.ts';

const neverSettles = defineRule(
  'gitops-never-settles',
  'warning',
  'A deployer keeps changing what it depends on.',
  'Move the object that it reads to another deployer, so that its output does not feed its input.',
);

/** A deployer that has had to run this often is in a cycle that changes it each time. */
const MOST_RUNS = 12;

const CONTROLLERS: Readonly<Record<Subject['kind'], (step: Step) => readonly Manifest[]>> = {
  Folder: deployEntry,
  Kustomization: deployKustomization,
  HelmRelease: deployHelmRelease,
  Application: deployApplication,
  ApplicationSet: deployApplicationSet,
};

export interface Link {
  readonly subject: Subject;
  readonly outcome: Outcome;
}

export interface Chain {
  /** The entry folder, and then each deployer in the order in which it was found. */
  readonly links: readonly Link[];
  /** The object behind each link but the first, by the link's id. */
  readonly definitions: ReadonlyMap<string, Placed>;
  readonly objects: ObjectIndex;
  readonly repository: Repository;
  readonly findings: readonly Finding[];
}

interface Kept extends Link {
  readonly key: string;
  lastUsed: number;
}

/** The outcomes of the last few resolves, by the deployer's id. */
class Outcomes implements Cache {
  static readonly KEPT_RESOLVES = 3;
  readonly byId = new Map<string, Kept[]>();
  resolves = 0;

  trim(): void {
    this.resolves += 1;
    for (const [id, all] of this.byId) {
      const recent = all.filter(({ lastUsed }) => this.resolves - lastUsed < Outcomes.KEPT_RESOLVES);
      if (recent.length > 0) this.byId.set(id, recent);
      else this.byId.delete(id);
    }
  }
}

/** The settings that a step may depend on. Those that only choose a build are not among them. */
export const settingsKey = derived((settings: CheckedSettings): string =>
  JSON.stringify({ ...settings, kustomizeRoot: undefined, destination: undefined }),
);

export const jsonOf = derived((node: MapNode): string => JSON.stringify(toJson(node)));

function run(subject: Subject, surroundings: Surroundings): Outcome {
  const step = new Step(subject, surroundings);
  const { outcome } = step;
  try {
    checkSpec(step);
    outcome.manifests = CONTROLLERS[subject.kind](step);
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error;
    step.stop(error.finding);
  }
  if (outcome.stoppedBy) outcome.state = 'failed';
  const unsent = subject.unsent ?? outcome.stoppedBy;
  if (unsent) outcome.manifests = outcome.manifests.map((manifest) => ({ ...manifest, unsent }));
  return outcome;
}

export function subjectOf({ manifest, cluster, type, namespace, name }: Placed): Subject {
  const kind = type.slice(0, type.indexOf('.')) as Subject['kind'];
  const id = `${kind}/${namespace}/${name}${cluster && `@${cluster}`}`;
  return { id, kind, name, namespace, cluster, node: manifest.node, unsent: manifest.unsent };
}

/** Lower runs first. What waits for an object, and what renders a chart, comes late so that it has to run only once. */
function urgencyOf({ kind, node, cluster, namespace }: Subject, objects: ObjectIndex): number {
  const references = [...itemsAt(node, 'spec', 'postBuild', 'substituteFrom'), ...itemsAt(node, 'spec', 'valuesFrom')];
  const waits = references.some((reference) => {
    const [type = '', name = ''] = [textAt(reference, 'kind'), textAt(reference, 'name')];
    return !objects.get({ cluster, type, namespace, name });
  });
  return (kind === 'HelmRelease' ? 2 : 0) + Number(waits);
}

class ChainRun {
  readonly #outcomes: Outcomes;
  readonly #links = new Map<string, Link>();
  readonly #runs = new Map<string, number>();
  readonly #filesHold = new Map<Outcome, boolean>();
  readonly #findings: Finding[] = [];
  #now: Surroundings;
  #key: string;
  #substituted = 0;

  constructor(context: BuildContext, present: readonly Manifest[] | undefined) {
    this.#outcomes = context.caches.of(Outcomes);
    this.#key = settingsKey(context.settings);
    const objects = new ObjectIndex();
    this.#now = { context, objects, repository: UNKNOWN_REPOSITORY, present: present ?? [], isSurvey: !present };
  }

  #holds(outcome: Outcome): boolean {
    const filesHold = this.#filesHold.get(outcome) ?? outcome.fileChecks.every((check) => check(this.#now));
    this.#filesHold.set(outcome, filesHold);
    return filesHold && outcome.clusterChecks.every((check) => check(this.#now));
  }

  #recall(subject: Subject): Link {
    const all = this.#outcomes.byId.get(subject.id) ?? [];
    const isSame = (other: Subject): boolean =>
      (other.node === subject.node || subject.kind === 'Folder') && other.unsent === subject.unsent;
    let kept = all.find((each) => each.key === this.#key && isSame(each.subject) && this.#holds(each.outcome));
    if (!kept) {
      kept = { subject, outcome: run(subject, this.#now), key: this.#key, lastUsed: 0 };
      this.#filesHold.set(kept.outcome, true);
      this.#outcomes.byId.set(subject.id, [kept, ...all]);
    }
    kept.lastUsed = this.#outcomes.resolves;
    return kept;
  }

  /** Applies all outcomes that the entry folder leads to, and gives the deployers among the objects. */
  #apply(entry: Link): Map<string, Placed> {
    const { present, context } = this.#now;
    const objects = new ObjectIndex();
    for (const manifest of present) objects.add(place(manifest, '', undefined, context.settings.namespace));
    const found = new Map<string, Placed>();
    const reached = [entry];
    for (const { subject, outcome } of reached) {
      for (const manifest of outcome.manifests) {
        const object = place(manifest, outcome.cluster, subject.id, context.settings.namespace);
        objects.add(object);
        if (!isDeployerType(object.type) || !object.name) continue;
        const { id } = subjectOf(object);
        const link = found.has(id) ? undefined : this.#links.get(id);
        if (link) reached.push(link);
        found.set(id, objects.get(object) ?? object);
      }
    }
    this.#now = { ...this.#now, objects };
    return found;
  }

  #isDue(subject: Subject): boolean {
    const known = this.#links.get(subject.id);
    if (!known) return true;
    // A Kustomization that includes itself makes an equal copy each time.
    const isSame = known.subject.node === subject.node || jsonOf(known.subject.node) === jsonOf(subject.node);
    if (isSame && !known.subject.unsent === !subject.unsent && this.#holds(known.outcome)) return false;
    const runs = this.#runs.get(subject.id) ?? 0;
    if (runs === MOST_RUNS) {
      this.#runs.set(subject.id, runs + 1);
      const summary = `${subject.kind} ${subject.name} is in a cycle that changes it each time. One of its states is shown.`;
      this.#findings.push(neverSettles({ at: headOriginOf(at(subject.node, 'metadata', 'name')), summary }));
    }
    return runs < MOST_RUNS;
  }

  /** Where templates give every URL, only the objects that those make tell the repository. */
  #findRepository(folder: string): void {
    const { objects, context, repository: known } = this.#now;
    if (known.url ?? known.source) return;
    const repository = findRepository(objects, folder, context);
    this.#now = { ...this.#now, repository };
    this.#key = settingsKey(context.settings) + JSON.stringify(repository);
  }

  #passedLimit(round: number, deployers: number): string | undefined {
    if (round === LIMITS.gitopsRounds) return `${LIMITS.gitopsRounds} deployers one after another`;
    if (deployers > LIMITS.gitopsDeployers) return `${LIMITS.gitopsDeployers.toLocaleString('en-US')} deployers`;
    if (this.#substituted > LIMITS.substitutionInput)
      return `${LIMITS.substitutionInput / 2 ** 20} MiB of substituted text`;
    return undefined;
  }

  follow(folder: string): Chain {
    const entry = this.#recall(entrySubject(folder));
    let definitions = this.#apply(entry);
    for (let round = 0; ; round += 1) {
      this.#findRepository(folder);
      const due = Array.from(definitions.values(), subjectOf).filter((subject) => this.#isDue(subject));
      if (due.length === 0) break;
      const limit = this.#passedLimit(round, definitions.size);
      if (limit) {
        const summary = `The chain of builds is cut short: it is past the limit of ${limit}.`;
        this.#findings.push(inputLimit({ at: headOriginOf(due[0]?.node), summary }));
        break;
      }
      const urgencies = due.map((subject) => urgencyOf(subject, this.#now.objects));
      const first = Math.min(...urgencies);
      for (const subject of due.filter((_, index) => urgencies[index] === first)) {
        if (this.#substituted > LIMITS.substitutionInput) break;
        const link = this.#recall(subject);
        this.#substituted += link.outcome.substituted;
        this.#links.set(subject.id, link);
        this.#runs.set(subject.id, (this.#runs.get(subject.id) ?? 0) + 1);
      }
      definitions = this.#apply(entry);
    }
    const links = [entry, ...[...definitions.keys()].flatMap((id) => this.#links.get(id) ?? [])];
    const { objects, repository } = this.#now;
    return { links, definitions, objects, repository, findings: this.#findings };
  }
}

/**
 * Builds an entry folder, then each deployer that results, until nothing changes. Without the objects that are
 * `present` in the cluster, it is a survey, which renders only the charts that may hold more deployers.
 */
export const followChain = (folder: string, context: BuildContext, present?: readonly Manifest[]): Chain =>
  new ChainRun(context, present).follow(folder);
