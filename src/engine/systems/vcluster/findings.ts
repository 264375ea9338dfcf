import { releaseDiffers } from '../../api-server/releases.ts';
import { pinInEnv } from '../../fixes/edits.ts';
import { linksOffFix } from '../../kubelet/links-off.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { listAt } from '../../model/node.ts';
import { placeOf } from '../../model/origin.ts';
import { valueText } from '../../model/value.ts';
import type { Row } from '../../report.ts';
import { beatenEnvFrom } from '../beaten-env-from.ts';
import { nameOf } from '../entries.ts';
import type { Outcome } from '../system.ts';
import { isFixedName, linksComeFirst, VCLUSTER } from './service-env.ts';

const beatsEnvFrom = defineRule(
  'vcluster-beats-envfrom',
  'warning',
  'vcluster writes a Service link into `env`, over a key of `envFrom`.',
  'Name the variable in `env`, or rename the Service.',
);
const linkDropped = defineRule(
  'vcluster-link-dropped',
  'warning',
  'vcluster leaves out a Service link that an ordinary cluster would fall back to.',
  'Use the Service’s DNS name, or set the variable yourself.',
);

function overriddenKeys({ container, spec, pod, cluster }: Outcome): Finding[] {
  return beatenEnvFrom(container, ({ layer }) => layer === VCLUSTER.layer).map(({ row, loser, holder }) => {
    const { name, value, winner } = row;
    const isFixed = isFixedName(name);
    const service = `Service ${winner.holder?.name}`;
    return beatsEnvFrom({
      at: placeOf(loser),
      summary: `${name} is ${valueText(value)}, not the value from ${loser.source}. vcluster writes the links of ${service} into env, and env beats envFrom. On an ordinary cluster yours wins.`,
      remedy: isFixed
        ? `Name ${name} in env. Turning Service links off does not remove this one.`
        : `Name ${name} in env, ${pod.workload.system ? '' : 'set enableServiceLinks: false, '}or rename the Service.`,
      variable: name,
      // An operator's pod has no text of its own to edit.
      fixes: pod.workload.system
        ? []
        : [pinInEnv(spec, name, holder), isFixed ? undefined : linksOffFix({ pod, cluster }, name)],
    });
  });
}

/** References in a row that read, or would like to read, one of vcluster's variables. */
function references(
  row: Row,
  dropped: ReadonlySet<string>,
  isLink: (name: string) => boolean,
  isFirst: boolean,
): Finding[] {
  return (row.winner.steps ?? []).flatMap(({ name = '', outcome, text }) => {
    const shared = { at: placeOf(row.winner), variable: row.name };
    const reference = row.secret ? 'A reference' : text;
    if (outcome === 'literal' && dropped.has(name)) {
      const summary = `${reference} stays as written in ${row.name}. vcluster leaves out a link whose name is in env, where an ordinary cluster would fall back to it.`;
      return linkDropped({
        ...shared,
        summary,
        remedy:
          name === row.name
            ? 'Give this entry another name, or use the Service’s DNS name.'
            : 'Give the later env entry another name, or move it above this one.',
      });
    }
    if (!isLink(name) || isFixedName(name)) return [];
    const summary = `${reference} in ${row.name} reads a Service link from vcluster ${linksComeFirst.from} on. Older releases write the links after env, where it cannot see them.`;
    return releaseDiffers({
      ...shared,
      summary,
      remedy: 'Use the Service’s DNS name.',
      severity: isFirst ? 'info' : undefined,
    });
  });
}

export function diagnose(outcome: Outcome): Finding[] {
  const { container, spec, pod, cluster } = outcome;
  const env = listAt(spec, 'env');
  const dropped = new Set(
    env?.lost?.flatMap(({ node, loss }) => (node.writer === VCLUSTER && loss === 'ignored' ? nameOf(node) : [])),
  );
  const ownLayers = new Map(container.ownEnv.map(({ name, winner }) => [name, winner.layer]));
  const isLink = (name: string): boolean =>
    ownLayers.has(name) ? ownLayers.get(name) === VCLUSTER.layer : pod.host?.linksFor?.(spec).byName.has(name) === true;
  const unset = container.unset.filter(({ name }) => dropped.has(name));
  const fromHost = container.ownEnv.filter(({ name, winner }) => dropped.has(name) && winner.layer === 'service');
  return [
    ...overriddenKeys(outcome),
    ...container.ownEnv.flatMap((row) => references(row, dropped, isLink, linksComeFirst.in(cluster.settings))),
    ...fromHost.map(({ name, shadowed }) =>
      linkDropped({
        at: shadowed.find(({ cause }) => cause)?.cause,
        summary: `${name} comes from the host cluster’s API server, not vcluster’s. Its optional entry finds nothing, and vcluster leaves out a link whose name is in env.`,
        remedy: 'Provide the key, or take the entry out of env.',
        variable: name,
      }),
    ),
    ...unset.map(({ name, candidates }) =>
      linkDropped({
        at: candidates.find(({ cause }) => cause)?.cause,
        summary: `${name} is not set. Its optional entry finds nothing, and vcluster leaves out a link whose name is in env. An ordinary cluster would fall back to the link.`,
        remedy: 'Provide the key, or take the entry out of env.',
        variable: name,
      }),
    ),
  ];
}
