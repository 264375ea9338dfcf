import type { BuildContext, Builder, BuildInput } from '../builders/builder.ts';
import { ALL_FILES } from '../builders/plain/index.ts';
import { layoutOf } from '../builders/plain/layout.ts';
import { Caches } from '../model/caches.ts';
import { defineRule } from '../model/finding.ts';
import { isWithin, joinPath } from '../model/paths.ts';
import { listed } from '../model/prose.ts';
import type { Build, BuildFindings, Report } from '../report.ts';
import type { Settings } from '../scenario.ts';
import { type Scenario, withBuild } from '../scenario.ts';
import { checkScenario, internSettings } from './check-scenario.ts';
import { builderOf, chosenBuild, findBuilds, inputsOf } from './find-builds.ts';
import { openScenario } from './open-scenario.ts';
import { checkStages, type Repository, runStages } from './run-stages.ts';

const internalError = defineRule(
  'internal-error',
  'error',
  'whyenv itself failed on this input.',
  'Report it as a bug, with a redacted link from `whyenv link`.',
);
const severalBuilds = defineRule(
  'several-builds',
  'info',
  'The files hold several things that could be built.',
  'Name the folder of one, or take all with `--all-builds`.',
);

/** The report on no files at all. */
export const EMPTY_REPORT: Report = {
  containers: [],
  findings: [],
  manifests: [],
  systems: [],
  builds: [ALL_FILES],
  build: ALL_FILES,
  failed: false,
  caveats: [],
};

type Stages<Result> = (build: Build, repository: Repository, context: BuildContext) => Result;

function reportOrFailure<Result>(work: () => Result): Result | Report {
  try {
    return work();
  } catch (error) {
    const summary = `whyenv failed on this input: ${error instanceof Error ? error.message : String(error)}.`;
    const finding = internalError({ at: undefined, summary, remedy: 'Please report it, with a redacted link.' });
    return { ...EMPTY_REPORT, failed: true, findings: [finding], caveats: [{ message: summary }] };
  }
}

/** Says which build was taken, where the settings chose none of several. */
function withChoiceNoted(repository: Repository, context: BuildContext): Repository {
  const { builds, findings } = repository;
  const [first, ...others] = builds.map(({ id }) => id);
  if (others.length === 0) return repository;
  const summary = `${first} is built. The files also hold ${listed(others)}.`;
  const [builder, another] = new Set(builds.map((build) => builderOf(build, context)));
  const note =
    (!another && builder?.noteChoice?.(summary)) ||
    severalBuilds({ at: undefined, summary, remedy: 'Choose another build to see its containers.' });
  return { ...repository, findings: [...findings, note] };
}

/** The builds of one scenario, and which files bear on each. */
export interface Survey {
  readonly builds: readonly Build[];
  /** Whether a build's containers may be written outside its folder and what that includes. */
  isSpread(build: Build): boolean;
  /** Tells the files that a build reads, or finds beside it as objects that the cluster holds. */
  readsOf(build: Build): (path: string) => boolean;
}

/** Resolves scenarios, and owns all that is kept from one to the next. No result depends on what it has seen before. */
export class Engine {
  readonly caches = new Caches();
  readonly #builders: readonly Builder[];

  /** The list may grow later, as the app's does. */
  constructor(builders: readonly Builder[]) {
    this.#builders = builders;
  }

  #open(scenario: Scenario): { context: BuildContext } & Pick<Repository, 'files' | 'findings'> {
    const { files, settings, findings } = checkScenario(scenario, this.caches);
    return { ...openScenario(files, settings, this.#builders, this.caches), findings };
  }

  #survey(scenario: Scenario): { context: BuildContext; repository: Repository; chosen: Build | undefined } {
    const { context, files, findings } = this.#open(scenario);
    const chosen = chosenBuild(context);
    const builds = findBuilds(context).map((build) => (build.id === chosen?.id ? chosen : build));
    const isPlain = builds[0] === ALL_FILES;
    const repository = { files, findings, builds: chosen && isPlain ? [chosen] : builds };
    return { context, repository, chosen };
  }

  #contextOf(build: Build, context: BuildContext): BuildContext {
    return { ...context, settings: internSettings(withBuild(context.settings, build), this.caches) };
  }

  /** Works out every container's environment, for the build that the settings choose. Bad input gives findings. */
  resolve(scenario: Scenario): Report {
    const report = reportOrFailure(() => {
      const { context, repository, chosen } = this.#survey(scenario);
      if (chosen) return runStages(chosen, repository, context);
      const [first = ALL_FILES] = repository.builds;
      return runStages(first, withChoiceNoted(repository, context), this.#contextOf(first, context));
    });
    this.caches.trim();
    return report;
  }

  /** A report for each of `builds`, one at a time. Default: each build among the files. */
  resolveAll(scenario: Scenario, builds?: readonly Build[]): Generator<Report> {
    return this.#runAll(runStages, scenario, builds);
  }

  /** The same, but only the findings and caveats, which is quicker. */
  checkAll(scenario: Scenario, builds?: readonly Build[]): Generator<BuildFindings> {
    return this.#runAll(checkStages, scenario, builds);
  }

  *#runAll<Result>(stages: Stages<Result>, scenario: Scenario, builds?: readonly Build[]): Generator<Result | Report> {
    let survey: { context: BuildContext; repository: Repository } | undefined;
    const failure = reportOrFailure(() => {
      survey = this.#survey(scenario);
      return EMPTY_REPORT;
    });
    if (!survey) return yield failure;
    const { context, repository } = survey;
    try {
      for (const build of builds ?? repository.builds)
        yield reportOrFailure(() => stages(build, repository, this.#contextOf(build, context)));
    } finally {
      this.caches.trim();
    }
  }

  /** The builds among the files that no other includes. Nothing is built. */
  listBuilds(scenario: Scenario): readonly Build[] {
    return this.#survey(scenario).repository.builds;
  }

  /** The builds that `choices` ask for or, without any, the one that the settings do, or else all. Nothing is built. */
  survey(scenario: Scenario, choices: readonly Settings[] = []): Survey {
    const { context, repository, chosen } = this.#survey(scenario);
    const asked = choices.flatMap(
      (each) => this.chosenBuild({ ...scenario, settings: { ...scenario.settings, ...each } }) ?? [],
    );
    return {
      builds: asked.length > 0 ? asked : chosen ? [chosen] : repository.builds,
      isSpread: (build) => builderOf(build, context).isSpread === true,
      readsOf(build) {
        const loose = new Set(
          layoutOf(context)
            .beside(build)
            .map(({ name }) => name),
        );
        const inputs = inputsOf(context, build);
        const paths = new Set(inputs.map(({ path }) => path));
        const folders = inputs.filter(({ role }) => role === 'folder');
        return (name) => {
          const path = joinPath('', name);
          return loose.has(name) || paths.has(path) || folders.some((folder) => isWithin(path, folder.path));
        };
      },
    };
  }

  /** The build that the scenario's settings ask for, if they ask for one. */
  chosenBuild(scenario: Scenario): Build | undefined {
    return chosenBuild(this.#open(scenario).context);
  }

  /** The paths that a build reads, with their roles. Without a build, all that kustomizations, charts and the like name. */
  listInputs(scenario: Scenario, build?: Build): readonly BuildInput[] {
    return inputsOf(this.#open(scenario).context, build);
  }
}
