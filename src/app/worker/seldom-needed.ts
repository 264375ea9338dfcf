// The functions of the engine that everyday manifests never call. In the site's build, every other import of one gets
// a stand-in from `stand-ins.ts`, so that the first table does not wait for them or for what only they import.
export { applyLimitRanges } from '../../engine/admission/limit-range.ts';
export { reapply } from '../../engine/api-server/reapply.ts';
export { checkServerSide } from '../../engine/api-server/server-side.ts';
export { validateLimitRange } from '../../engine/api-server/validate-limit-range.ts';
export { stripNewline } from '../../engine/fixes/strip-newline.ts';
export { readResource } from '../../engine/kubelet/resource-ref.ts';
export { fingerprintOf } from '../../engine/model/fingerprint.ts';
export { describeObjects } from '../../engine/pipeline/describe-objects.ts';
export { withCause } from '../../engine/read/causes.ts';
export { parseJson } from '../../engine/read/parse-json.ts';
export { parseYaml } from '../../engine/read/parse-yaml.ts';
export { repeatFindings } from '../../engine/read/repeats.ts';
export { scalarText } from '../../engine/read/scalar-text.ts';
export { evaluateDockerfile } from '../../engine/runtime/dockerfile/evaluate.ts';
export { guessedPairs } from '../../engine/runtime/guess.ts';
export { control as controlOlm } from '../../engine/systems/olm/control.ts';
export { control as controlArgo } from '../../engine/systems/operators/argo-workflows/control.ts';
export { control as controlCnpg } from '../../engine/systems/operators/cloudnative-pg/control.ts';
export { control as controlCollector } from '../../engine/systems/operators/collector/control.ts';
export { admit as addCollector } from '../../engine/systems/operators/collector/sidecar.ts';
export { diagnose as diagnoseOperator } from '../../engine/systems/operators/diagnose.ts';
export { control as controlStrimzi } from '../../engine/systems/operators/strimzi/control.ts';
export { control as controlTekton } from '../../engine/systems/operators/tekton/control.ts';
export {
  control as controlPostgres,
  diagnose as diagnosePostgres,
} from '../../engine/systems/postgres-operator/control.ts';
export { admit as admitToVcluster } from '../../engine/systems/vcluster/admit.ts';
export { diagnose as diagnoseVcluster } from '../../engine/systems/vcluster/findings.ts';
export { mutate as injectDatadog } from '../../engine/systems/webhooks/datadog/mutate.ts';
export { mutate as injectEksIrsa } from '../../engine/systems/webhooks/eks-irsa/mutate.ts';
export { overriddenKeys } from '../../engine/systems/webhooks/findings.ts';
export { isExtended } from '../../engine/systems/webhooks/opentelemetry/languages.ts';
export { mutate as injectOpenTelemetry } from '../../engine/systems/webhooks/opentelemetry/mutate.ts';
