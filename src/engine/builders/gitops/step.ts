import { quoteValue } from '../../fixes/edits.ts';
import type { DeployedRelease, Deployer } from '../../gitops-report.ts';
import type { Caveat } from '../../model/caveat.ts';
import { defineRule, type Finding, type FindingDetails } from '../../model/finding.ts';
import type { Manifest } from '../../model/manifest.ts';
import { at, type MapNode, type Node } from '../../model/node.ts';
import { headOriginOf, type Span } from '../../model/origin.ts';
import type { Container } from '../../report.ts';
import type { BuildContext, BuildInput, BuildResult, BuildSummary } from '../builder.ts';
import type { Address, ObjectIndex, Placed } from './objects.ts';
import type { Repository } from './repository.ts';

const deployFails = defineRule(
  'gitops-deploy-fails',
  'error',
  'A Kustomization, HelmRelease, Application or ApplicationSet fails, and deploys nothing.',
  'Mend the cause that the message names. Nothing that the object deploys is checked until then.',
);
const needsFile = defineRule(
  'gitops-needs-file',
  'warning',
  'Flux or Argo CD reads a path that was not provided.',
  'Correct the path, or give whyenv the folder that holds it.',
);

/** An object that asks for a build, or the entry folder. */
export interface Subject extends Pick<Deployer, 'id' | 'kind' | 'name' | 'namespace'> {
  readonly node: MapNode;
  readonly cluster: string;
  /** Set where the object itself is never applied. */
  readonly unsent?: Finding;
}

/** All that a step may read. */
export interface Surroundings {
  readonly context: BuildContext;
  readonly objects: ObjectIndex;
  readonly repository: Repository;
  readonly present: readonly Manifest[];
  /** True where only the chain itself is wanted, so that a chart which cannot add to it is not rendered. */
  readonly isSurvey: boolean;
}

/** True while something that a step has read is still the same. */
export type Check = (surroundings: Surroundings) => boolean;

/** Thrown to end a step. */
export class StepFailure extends Error {
  readonly finding: Finding;

  constructor(finding: Finding) {
    super(finding.message);
    this.finding = finding;
  }
}

/** What one deployer gives. */
export class Outcome {
  manifests: readonly Manifest[] = [];
  /** The cluster that gets them. */
  cluster = '';
  /** The namespace that they are aimed at, where the deployer names one. */
  targetNamespace: string | undefined;
  state: Deployer['state'] = 'built';
  detail: string | undefined;
  /** Why none of `manifests` is applied. They then show what would be, once that is mended. */
  stoppedBy: Finding | undefined;
  /** For a Flux Kustomization: its variables. With none, it substitutes nothing. */
  variables: ReadonlySet<string> | undefined;
  /** The characters that those have brought into its objects, or worked on. */
  substituted = 0;
  readonly findings: Finding[] = [];
  /** One without `containers` bears on all that the deployer leads to. */
  readonly caveats: Caveat[] = [];
  /** The inputs that are missing and could change any of its values, such as `Secret vars`. */
  readonly missing: string[] = [];
  readonly inputs: BuildInput[] = [];
  readonly releases: DeployedRelease[] = [];
  readonly systems = new Set<string>();
  readonly summaries: ((containers: readonly Container[]) => BuildSummary)[] = [];
  readonly fileChecks: Check[] = [];
  readonly clusterChecks: Check[] = [];
}

export const isSameList = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, index) => item === b[index]);

function checkOf<Answer>(question: (now: Surroundings) => readonly Answer[], answer: readonly Answer[]): Check {
  return (now) => isSameList(question(now), answer);
}

const marksOf = (object: Placed | undefined): unknown[] =>
  object
    ? [
        object.manifest.node,
        object.manifest.unsent?.message,
        object.manifest.mayBeChangedBy?.join(),
        object.by,
        object.earlier?.by,
      ]
    : [];

// These make their functions outside the step, so that a kept outcome holds no earlier run's surroundings.
const aboutObject = (address: Address) => (now: Surroundings) => marksOf(now.objects.get(address));
const aboutRenamed = (address: Address) => (now: Surroundings) => [now.objects.formerlyNamed(address)?.name];
const aboutType = (type: string) => (now: Surroundings) => now.objects.list(type).flatMap(marksOf);

/** One deployer at work. It notes all that it reads, so that its outcome can be kept until one of those changes. */
export class Step {
  readonly subject: Subject;
  readonly spec: Node | undefined;
  /** For the start of a sentence: `HelmRelease web`. */
  readonly who: string;
  readonly context: BuildContext;
  readonly repository: Repository;
  readonly outcome = new Outcome();
  readonly #surroundings: Surroundings;

  constructor(subject: Subject, surroundings: Surroundings) {
    this.subject = subject;
    this.spec = at(subject.node, 'spec');
    this.who = `${subject.kind} ${subject.name}`;
    this.context = surroundings.context;
    this.repository = surroundings.repository;
    this.outcome.cluster = subject.cluster;
    this.#surroundings = surroundings;
  }

  /** Asks about the files, which stay the same while the chain grows. Answers are compared item by item. */
  askFiles<Answer>(question: (now: Surroundings) => readonly Answer[]): readonly Answer[] {
    const answer = question(this.#surroundings);
    this.outcome.fileChecks.push(checkOf(question, answer));
    return answer;
  }

  #askCluster<Answer>(question: (now: Surroundings) => readonly Answer[]): readonly Answer[] {
    const answer = question(this.#surroundings);
    this.outcome.clusterChecks.push(checkOf(question, answer));
    return answer;
  }

  /** An object of the deployer's own cluster. It may be one that is never sent. */
  object(type: string, name: string, namespace = this.subject.namespace): Placed | undefined {
    const address = { cluster: this.subject.cluster, type, namespace, name };
    this.#askCluster(aboutObject(address));
    return this.#surroundings.objects.get(address);
  }

  objects(type: string): Placed[] {
    this.#askCluster(aboutType(type));
    return this.#surroundings.objects.list(type).filter(({ cluster }) => cluster === this.subject.cluster);
  }

  /** The name that kustomize gave the object which was called `name`. */
  renamed(type: string, name: string): string | undefined {
    const { cluster, namespace } = this.subject;
    return this.#askCluster(aboutRenamed({ cluster, type, namespace, name }))[0];
  }

  failure(place: Span | undefined, cause: string, more?: Partial<FindingDetails>): Finding {
    const where = headOriginOf(place) ?? headOriginOf(at(this.subject.node, 'metadata', 'name'));
    return deployFails({ at: where, summary: `${this.who} fails. ${cause}`, ...more });
  }

  fail(place: Span | undefined, cause: string, more?: Partial<FindingDetails>): never {
    throw new StepFailure(this.failure(place, cause, more));
  }

  /** A failure after which the step goes on, to show what it would deploy. */
  stop(finding: Finding): void {
    this.outcome.findings.push(finding);
    this.outcome.stoppedBy ??= finding;
  }

  /** A custom resource's schema refuses any other type where it has text. */
  expectString(node: Node, field: string): void {
    if (node.type === 'scalar' && typeof node.value === 'string') return;
    const fix = node.type === 'scalar' && !node.derivation ? quoteValue(node) : undefined;
    this.stop(this.failure(node, `${field} has to be a string.`, { remedy: 'Quote the value.', fixes: [fix] }));
  }

  say(finding: Finding): void {
    this.outcome.findings.push(finding);
  }

  /** Notes that some of what the deployer makes is not shown. */
  leaveOut(place: Span | undefined, message: string): undefined {
    this.outcome.state = 'partial';
    this.outcome.caveats.push({ ...headOriginOf(place), message, containers: [] });
  }

  /** Notes that what is shown may be wrong. `missing` names the input that could change any value. */
  doubt(place: Span | undefined, message: string, missing?: string): undefined {
    this.outcome.caveats.push({ ...headOriginOf(place), message });
    if (missing) this.outcome.missing.push(missing);
  }

  /** Deals with a path that the files do not hold. */
  lack(place: Span | undefined, path: string, realError: string): undefined {
    if (this.context.settings.complete) this.fail(place, `${path} does not exist.`, { realError });
    const summary = `${this.who} needs ${path}, which was not provided.`;
    const remedy = `Add it to the files. If it does not exist, the ${this.subject.kind} fails.`;
    this.say(needsFile({ at: headOriginOf(place), summary, remedy }));
    this.leaveOut(place, `${summary} What it deploys from there is not shown.`);
  }

  /** Takes over what kustomize or Helm has to say, and gives the objects. A failure ends the step. */
  absorb(result: Omit<BuildResult, 'systems'>, system: string): readonly Manifest[] {
    const { outcome } = this;
    const error = result.failed ? result.findings.find(({ severity }) => severity === 'error') : undefined;
    outcome.systems.add(system);
    for (const finding of result.findings) if (finding !== error) outcome.findings.push(finding);
    for (const caveat of result.failed ? [] : result.caveats) outcome.caveats.push(caveat);
    if (result.summarize) outcome.summaries.push(result.summarize);
    if (result.failed) throw new StepFailure(error ?? this.failure(undefined, 'Its build fails.'));
    if (result.caveats.length > 0) outcome.state = 'partial';
    return result.manifests;
  }
}
