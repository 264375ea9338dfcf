import { kubernetesReleases } from '../api-server/releases.ts';
import { defineRule } from '../model/finding.ts';
import { flatMap } from '../model/lists.ts';
import { contentOf, itemsAt, type Scalar } from '../model/node.ts';
import { type Origin, originOf, placeOf } from '../model/origin.ts';
import { listed } from '../model/prose.ts';
import { minorOf, type Releases } from '../model/release.ts';
import { withheldAsUnknown, withheldSteps } from '../model/withheld.ts';
import type { Word } from '../report.ts';
import type { ContainerContext } from './context.ts';
import { lastCounting } from './definitions.ts';
import { addEnv, expandWithin } from './env.ts';
import { addEnvFrom } from './env-from.ts';
import { Expander } from './expand.ts';
import { imageFault } from './image-name.ts';
import { meaningOf } from './meaning.ts';
import { linesBehind } from './provenance.ts';
import { subPathFaults } from './volumes.ts';

const invalidUtf8 = defineRule(
  'invalid-utf8',
  'error',
  'A value or an argument is not UTF-8.',
  'Encode text as UTF-8, and mount binary data as a file.',
);

const utf8Required = kubernetesReleases.change(
  '1.34',
  'The kubelet refuses a value that is not UTF-8. Before, it sent the bytes to the runtime.',
);

const utf8Waivers = [
  kubernetesReleases.change(
    '1.34.9',
    'The rest of 1.34 sends a value that is not UTF-8 again. An argument is still refused.',
  ),
  kubernetesReleases.change('1.35.6', 'The rest of 1.35 sends a value that is not UTF-8 again.'),
  kubernetesReleases.change('1.36.2', 'All later releases send a value that is not UTF-8 again.'),
];

/** The change was taken back in a patch release of each minor one. */
function refusesValues(releases: Releases): boolean {
  const minor = minorOf(kubernetesReleases.chosen(releases));
  return utf8Waivers.some((waiver) => minorOf(waiver.from) === minor && !waiver.in(releases));
}

/** An item of `command` or `args`, with its text. */
export interface WordAt {
  readonly word: Word;
  readonly node: Scalar;
}

function reportInvalidUtf8(
  context: ContainerContext,
  subject: string,
  place: Origin | undefined,
  isEncoded: boolean,
  variable?: string,
): void {
  const { settings } = context.cluster;
  const isRefused = variable === undefined ? utf8Required.in(settings) : refusesValues(settings);
  const until = variable === undefined ? '' : ` until ${listed(utf8Waivers.map(({ from }) => from))}`;
  const cause = isEncoded
    ? 'Its base64 decodes to bytes that are not text.'
    : 'It refers to such a value, or has a $ in front of a non-ASCII character, which the kubelet breaks.';
  const effect = isRefused ? 'the container cannot be created' : 'the runtime may refuse or garble it';
  context.findings.push(
    invalidUtf8({
      at: place,
      severity: isRefused ? 'error' : 'warning',
      summary: `${subject} is not UTF-8, so ${effect}. ${cause} The kubelet refuses that from ${utf8Required.from}${until}.`,
      remedy: isEncoded ? 'Plain text belongs under stringData; mount binary data as a file.' : 'Write $$ for that $.',
      realError: isRefused ? 'grpc: error while marshaling: string field contains invalid UTF-8' : undefined,
      variable,
    }),
  );
}

function expandWords(context: ContainerContext): WordAt[] {
  const expander = new Expander((name) => meaningOf(context, name));
  const expand = (field: Word['field'], node: Scalar): WordAt => {
    const { value, steps = [], secret = node.secret, isInvalidUtf8 } = expandWithin(context, expander, node);
    const origin = originOf(node);
    if (isInvalidUtf8) reportInvalidUtf8(context, `An item of ${field}`, origin, false);
    const word = {
      field,
      ...origin,
      ...linesBehind(node),
      value: withheldAsUnknown(value),
      written: withheldAsUnknown(contentOf(node)),
      steps: withheldSteps(steps),
      ...(secret && { secret }),
    };
    return { node, word };
  };
  return flatMap(['command', 'args'] as const, (field) =>
    itemsAt(context.spec, field)
      .filter((node) => node.type === 'scalar')
      .map((node) => expand(field, node)),
  );
}

/** The kubelet's algorithm. It fills the context's definitions and findings, and gives the expanded `command` and `args`. */
export function runContainer(context: ContainerContext): WordAt[] {
  const fault = imageFault(context);
  if (fault) context.findings.push(fault);
  addEnvFrom(context);
  const { openSource, owner } = context.pod.workload;
  if (openSource) {
    context.defined.addOpenSource(openSource, Number.POSITIVE_INFINITY);
    context.defined.caveats.push({ ...placeOf(openSource), message: openSource.reason });
  }
  for (const source of owner.mayBeChangedBy ?? []) context.defined.addRewriter(source);
  addEnv(context);
  context.defined.byName.forEach((definitions, name) => {
    const definition = lastCounting(definitions);
    if (definition?.isInvalidUtf8)
      reportInvalidUtf8(context, name, definition.origin, definition.isEncoded === true, name);
  });
  context.findings.push(...subPathFaults(context));
  return expandWords(context);
}
