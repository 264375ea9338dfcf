export type { BuildInput, InputRole } from './engine/builders/builder.ts';
export { listSystems, type SystemInfo } from './engine/catalog.ts';
export { applyFix, applyFixToArgs } from './engine/fixes/apply-fix.ts';
export type { ChartPull, DeployedRelease, Deployer, GitOpsSummary, ValuesRow } from './engine/gitops-report.ts';
export { LIMITS } from './engine/limits.ts';
export type { Caveat } from './engine/model/caveat.ts';
export {
  type Finding,
  type Fix,
  listRules,
  type RuleInfo,
  type Severity,
  type TextEdit,
} from './engine/model/finding.ts';
export type { HelmLayer, HelmRelease, HelmSummary, ValuesKey } from './engine/model/helm-summary.ts';
export type { Origin } from './engine/model/origin.ts';
export { type Part, type Unknown, type Value, valueText } from './engine/model/value.ts';
export type { Engine } from './engine/pipeline/engine.ts';
export { type Checked, checkBuilds } from './engine/query/check-builds.ts';
export { type Cause, type CheckedVariable, checkEnv, type EnvCheck, type Verdict } from './engine/query/check-env.ts';
export { type Comparison, type ContainerComparison, compare, type VariableChange } from './engine/query/compare.ts';
export { chainTo, deployedBy } from './engine/query/deployed-by.ts';
export {
  type Change,
  type ContainerChange,
  type Diff,
  type DiffOptions,
  diff,
  type EditedLine,
  hasChanges,
  type IdleEdit,
  type ValuesChange,
} from './engine/query/diff/index.ts';
export type { DataKey, KeyUse, Reach } from './engine/query/reach.ts';
export { reach, reachAt } from './engine/query/reach-subject.ts';
export { type TrailStep, trailOf } from './engine/query/trail.ts';
export { type Hint, type WhyNot, whyNot } from './engine/query/why-not.ts';
export type {
  Build,
  Candidate,
  ClusterObjects,
  Container,
  ExpansionStep,
  Holder,
  JsonObject,
  KustomizeSummary,
  Layer,
  Note,
  NoteItem,
  OpenSource,
  Report,
  Row,
  Status,
  UnsetRow,
  VarReference,
  Word,
} from './engine/report.ts';
export { createEngine, resolve } from './engine/resolve.ts';
export type { Files, Scenario, Settings, Side, View } from './engine/scenario.ts';
export { type ExportFormat, type ExportOptions, exportTable } from './scenario/export/index.ts';
export { type Opened, type OpenFailure, parseScenarioFile } from './scenario/file.ts';
export { decodeLink, encodeLink } from './scenario/link.ts';
export { maskReport } from './scenario/mask.ts';
export { prepareShare, type Share, type ShareOptions } from './scenario/share.ts';
