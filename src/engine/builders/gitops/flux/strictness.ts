import { derived } from '../../../model/caches.ts';
import { HELM_RELEASE } from '../../../model/deployer-types.ts';
import type { Node, Scalar } from '../../../model/node.ts';
import { originOf, placeText } from '../../../model/origin.ts';
import type { Step } from '../step.ts';
import { fluxReleases } from './releases.ts';

const isStrictByDefault = fluxReleases.change(
  '2.9.0',
  'An unset variable without a default fails the Kustomization. Before, it was empty.',
);

const GATE = /\bStrictPostBuildSubstitutions=(true|false)\b/;

/** Whether an unset variable fails a Kustomization. */
export interface Strictness {
  readonly isStrict: boolean;
  /** A sentence on what decides that. */
  readonly why: string;
}

function gateIn(node: Node): Scalar | undefined {
  if (node.type === 'scalar') return GATE.test(node.text) ? node : undefined;
  return (node.type === 'list' ? node.items : [...node.entries.values()]).map(gateIn).findLast(Boolean);
}

const gateOf = derived((object: Node) => ({ gate: gateIn(object) }));

/** The controller's feature gate stands in its Deployment, or in what installs that: the operator's object or a chart's values. */
export function strictnessOf(step: Step): Strictness {
  const installers = [
    step.object('Deployment.apps', 'kustomize-controller', 'flux-system'),
    ...step.objects('FluxInstance.fluxcd.controlplane.io'),
    ...['flux-instance', 'flux2', 'flux'].map((name) => step.object(HELM_RELEASE, name, 'flux-system')),
  ];
  const gate = installers.map((each) => each && gateOf(each.manifest.node).gate).find(Boolean);
  if (gate) {
    const why = `The feature gate StrictPostBuildSubstitutions, at ${placeText(originOf(gate))}, decides that.`;
    return { isStrict: GATE.exec(gate.text)?.[1] === 'true', why };
  }
  const isStrict = isStrictByDefault.in(step.context.settings);
  const why = isStrict ? 'Before Flux 2.9 the reference became empty.' : 'From Flux 2.9 the Kustomization fails.';
  return { isStrict, why };
}
