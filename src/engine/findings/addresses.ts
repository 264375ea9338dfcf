import { fixOf, replaceInside } from '../fixes/edits.ts';
import type { ContainerContext } from '../kubelet/context.ts';
import { derived } from '../model/caches.ts';
import type { ApiObject } from '../model/cluster.ts';
import type { Definition } from '../model/definition.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { flatMap } from '../model/lists.ts';
import { at, itemsAt, type Node, type Scalar, textAt, textOf } from '../model/node.ts';
import { headOriginOf, type Origin, placeText } from '../model/origin.ts';
import { knownText, type Value } from '../model/value.ts';
import type { ExpansionStep } from '../report.ts';
import { distinctSteps, type Text } from './texts.ts';

const unbracketed = defineRule(
  'ipv6-without-brackets',
  'warning',
  'An IPv6 address lacks brackets in a URL or before a port. Only a note where nothing shows that the cluster has IPv6.',
  'Put the address in brackets, and the port after them: `[$(HOST)]:80`. Many parsers refuse that for IPv4.',
);

const UNKNOWN_ADDRESS = /^(?:node IP$|pod IP$|clusterIP of )/;
const URL_HOST = /:\/\/(?:[^\s/@]{0,256}@)?([\da-f:.]{3,51})(?![^\s/?#,;"'])/gi;
const BEFORE_HOST = /:\/\/(?:[^\s/@]*@)?$/;
const PORT_AFTER = /^:(?:\d|\$\()/;
/** Far enough to see past a user and a password. */
const LOOK_BACK = 256;

/** True for an address with or without a port, since the two cannot be told apart. */
const isIpv6 = (text: string): boolean =>
  text.includes(':') && /^[\da-f:.]+$/i.test(text) && (text.includes('::') || text.split(':').length >= 8);

function familyOf(value: Value): 'IPv6' | 'unknown' | undefined {
  if (typeof value === 'string') return isIpv6(value) ? 'IPv6' : undefined;
  const [part, more] = value;
  return !more && typeof part === 'object' && UNKNOWN_ADDRESS.test(part.unknown) ? 'unknown' : undefined;
}

const isSign = (node: Node | undefined): boolean => textAt(node) === 'IPv6' || isIpv6(textAt(node) ?? '');

const signAmong = derived((objects: readonly ApiObject[]): Node | undefined =>
  flatMap(objects, ({ node, kind }) =>
    kind === 'Pod'
      ? [at(node, 'status', 'hostIP'), at(node, 'status', 'podIP')]
      : [at(node, 'spec', 'clusterIP'), itemsAt(node, 'spec', 'ipFamilies')[0]],
  ).find(isSign),
);

/** A place in the files that shows IPv6 to be the first family of a Service or a pod. */
const signOfIpv6 = ({ cluster }: ContainerContext): Origin | undefined =>
  headOriginOf(signAmong(cluster.list('Pod')) ?? signAmong(cluster.list('Service')));

/** Whether a reference stands, without brackets, as the host of a URL or, unless `onlyInUrl`, in front of a port. */
function standsAsHost(written: string, reference: string, onlyInUrl: boolean): boolean {
  for (let start = written.indexOf(reference); start >= 0; start = written.indexOf(reference, start + 1)) {
    const end = start + reference.length;
    const [before, after] = [written.slice(Math.max(0, start - LOOK_BACK), start), written.slice(end, end + 3)];
    const isPartOfName = /[\w$.-]$/.test(before) || /^[\w.-]/.test(after);
    if (!isPartOfName && (BEFORE_HOST.test(before) || (!onlyInUrl && PORT_AFTER.test(after)))) return true;
  }
  return false;
}

/** Without quotes, YAML takes a bracket for its own at the start of a value, and anywhere in `{…}` or `[…]`. */
function takesBrackets(node: Scalar, reference: string): boolean {
  const { style, source, start = 0 } = node;
  const lead = source?.text.slice(source.text.lastIndexOf('\n', start) + 1, start) ?? '';
  return style !== 'plain' || !(textOf(node).startsWith(reference) || /[[{,]/.test(lead));
}

function referenceFinding(
  context: ContainerContext,
  { node, subject, variable, isSecret }: Text,
  step: ExpansionStep,
): Finding[] {
  const family = step.outcome === 'expanded' && familyOf(step.value);
  if (!family) return [];
  const sign = family === 'unknown' ? signOfIpv6(context) : undefined;
  // `$(POD_IP):8080` is everywhere, and is not worth a note while nothing shows IPv6.
  if (!standsAsHost(textOf(node), step.text, family === 'unknown' && !sign)) return [];
  const reference = isSecret ? '$(…)' : step.text;
  const condition = sign ? `${placeText(sign)} shows that this cluster has IPv6. If` : 'On an IPv6 cluster, where';
  const cause =
    family === 'IPv6' ? `${reference} is an IPv6 address, so` : `${condition} ${reference} is an IPv6 address,`;
  const unenclosed = new RegExp(`(?<![[$])${step.text.replace(/[^\w]/g, '\\$&')}`, 'g');
  const isMendable = (family === 'IPv6' || sign) && !isSecret && takesBrackets(node, step.text);
  return [
    unbracketed({
      at: headOriginOf(node),
      severity: family === 'IPv6' || sign ? undefined : 'info',
      summary: `${cause} ${subject} cannot be parsed: such a host needs brackets.`,
      remedy: `For IPv6 write [${reference}]. Many parsers refuse brackets round an IPv4 address.`,
      variable,
      fixes: isMendable
        ? [fixOf(`Write [${step.text}]`, ...replaceInside(node, unenclosed, (found) => `[${found}]`))]
        : [],
    }),
  ];
}

const hasBareIpv6Host = (text: string): boolean =>
  text.includes('://') && [...text.matchAll(URL_HOST)].some(([, host = '']) => isIpv6(host));

function literalFinding(name: string, { node, origin }: Definition): Finding {
  return unbracketed({
    at: headOriginOf(node) ?? origin,
    summary: `${name} has a URL whose host is an IPv6 address without brackets, so it cannot be parsed.`,
    remedy: 'Put the address in brackets, and the port after them.',
    variable: name,
  });
}

/** Addresses whose colons would be taken for a port's. */
export function addressFindings(
  context: ContainerContext,
  winners: ReadonlyMap<string, Definition>,
  texts: readonly Text[],
): Finding[] {
  const findings = flatMap(texts, (text) =>
    flatMap(distinctSteps(text), (step) => referenceFinding(context, text, step)),
  );
  const told = new Set(findings.map(({ variable }) => variable));
  winners.forEach((definition, name) => {
    if (!hasBareIpv6Host(knownText(definition.value)) || told.has(name)) return;
    // A URL that a reference brought in is reported where it is written.
    if (!definition.steps?.some((step) => told.has(step.name))) findings.push(literalFinding(name, definition));
    told.add(name);
  });
  return findings;
}
