/** What the engine accepts. Input past one of these gets an `input-limit` finding that names it. */
export const LIMITS = {
  /** Characters in all files together. */
  inputSize: 64 * 1024 * 1024,
  files: 20_000,
  /** Packaged charts inside one another. */
  archiveNesting: 10,
  /** Characters of one YAML document that has a fault, an anchor or other uncommon syntax. An item of a List counts alone. */
  unusualDocument: 4 * 1024 * 1024,
  /** Documents of one file that cannot be read. kubectl stops at the first; whyenv stops here. */
  faultyDocuments: 100,
  /** Maps and lists inside one another, in one document. */
  nesting: 200,
  /** Values that aliases may add to one document. */
  aliasExpansion: 200_000,
  /** Characters of one value after `$(VAR)` expansion. A Linux process accepts 128 KiB. */
  expandedValue: 2 * 1024 * 1024,
  /** Characters that `$(VAR)` expansion may bring into one container. */
  expandedContainer: 16 * 1024 * 1024,
  /** The same, for all containers together. */
  expandedInput: 128 * 1024 * 1024,
  /** Kustomizations inside one another. */
  kustomizeNesting: 500,
  /** Kustomizations in one build. A base counts each time that it is included. */
  kustomizeLevels: 20_000,
  /** Objects that one build loads or generates. */
  kustomizeObjects: 100_000,
  /** Work in one build. A comparison is one step, and an edit or a copied value about twenty. */
  kustomizeSteps: 3_000_000,
  /** States of one regular expression in a kustomization, with its counted repeats written out. */
  patternSize: 5000,
  /** Items of `helmArgs`, their characters, and the sum of the list indexes in them. */
  helmArguments: 1000,
  helmArgumentText: 256 * 1024,
  helmListIndexes: 200_000,
  /** Work for the Go templates of one chart or generator. A function call is one step, and so are 64 characters. */
  templateSteps: 2_000_000,
  /** A chart gets two more steps for each character of its templates, up to this many in all. */
  largeChartSteps: 4_000_000,
  /** Templates that include one another. */
  templateDepth: 300,
  /** Characters of one text that a template makes. */
  templateText: 16 * 1024 * 1024,
  /** Kustomizations, HelmReleases, Applications and ApplicationSets that one entry folder leads to. */
  gitopsDeployers: 5000,
  /** Those of them that have to be built one after another. */
  gitopsRounds: 100,
  /** Characters that `${VAR}` brings into one Kustomization's objects. An operator counts its value once for each character of its operands. */
  substitution: 8 * 1024 * 1024,
  /** The same, for all Kustomizations of a build together. */
  substitutionInput: 32 * 1024 * 1024,
  /** Entries of `env` and keys from `envFrom`, over all containers. Service links are shared, and do not count. */
  candidates: 1_500_000,
  /** Containers that Tekton's tasks, or Argo's workflows, make in all. */
  pipelineContainers: 10_000,
  /** Pods of one operator for which its other releases are tried. Past it, a note says that they were not. */
  podsComparedByRelease: 100,
} as const;
