import { CONTAINER_LISTS } from '../api-server/validate-pod.ts';
import { setInEnv } from '../fixes/edits.ts';
import type { ContainerContext } from '../kubelet/context.ts';
import { linksOffFix } from '../kubelet/links-off.ts';
import { derived } from '../model/caches.ts';
import type { ApiObject } from '../model/cluster.ts';
import type { Definition, LinkSet } from '../model/definition.ts';
import { defineRule, type Finding, type Fix } from '../model/finding.ts';
import { linkPrefix } from '../model/link-prefix.ts';
import { flatMap } from '../model/lists.ts';
import { mapsAt, textAt } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import { counted, listed } from '../model/prose.ts';
import { valueText } from '../model/value.ts';
import type { Text } from './texts.ts';

const portLink = defineRule(
  'service-link-port',
  'warning',
  'A Service makes a `_PORT` variable that is a URL. Only a note where nothing shows that the program reads it.',
  'Set the variable in `env`, rename the Service, or set `enableServiceLinks: false`.',
);
const collision = defineRule(
  'service-link-collision',
  'warning',
  'Two Services make the same variable, and the winner is random.',
  'Rename one Service, set the variable in `env`, or set `enableServiceLinks: false`.',
);
const manyServices = defineRule(
  'many-services',
  'warning',
  'Hundreds of Services swell the environment.',
  'Set `enableServiceLinks: false` in the pod’s spec.',
);

/** Programs that are reported to fail at start when a Service has their own name. */
const FRAGILE = new Set([
  'kafka',
  'kafka-rest',
  'schema-registry',
  'vllm',
  'registry',
  'spark-master',
  'edgedb',
  'redisinsight',
  'mariadb',
]);
/** Names whose `_PORT` many programs read, to connect or to listen. */
const COMMON =
  /^(?:redis|postgres(?:ql)?|mysql|mongo(?:db)?|rabbitmq|memcached|db|database|smtp|api|app|server|http|web)$|.-service$/;
const MANY_SERVICES = 200;
/** What an address takes, for one that is not known. */
const ADDRESS_BYTES = 13;

const LINKS_OFF = 'set enableServiceLinks: false';

function setPortFix({ pod: { workload }, spec }: ContainerContext, name: string, port: string): Fix | undefined {
  const written = CONTAINER_LISTS.flatMap((list) => mapsAt(workload.template, 'spec', list));
  const container = workload.system ? undefined : written.find((each) => textAt(each, 'name') === textAt(spec, 'name'));
  return container && setInEnv(container, name, port, `Set ${name} to ${port}`);
}

/** `evidence` says why the program will read the variable. Without it the finding is a note, shared by the namespace. */
function portFinding(context: ContainerContext, name: string, evidence?: string): Finding[] {
  const definition = context.defined.current(name) ?? context.links.byName.get(name)?.at(-1);
  const service = definition?.holder?.kind === 'Service' ? definition.holder.name : '';
  if (!definition || name !== `${linkPrefix(service)}_PORT` || service === 'kubernetes') return [];
  // Where the link beats a value of the user's, the system that lifted it has more to say.
  if (context.defined.byName.get(name)?.some(({ holder, exclusion }) => holder?.kind !== 'Service' && !exclusion))
    return [];
  const url = valueText(definition.value);
  const port = /:(\d+)$/.exec(url)?.[1];
  if (!port) return [];
  const lookalike = service.endsWith('-service')
    ? ` It is the _PORT link of ${service}, not the _SERVICE_PORT link of ${service.slice(0, -'-service'.length)}.`
    : '';
  const isFatalIfSet = service === 'kafka';
  return [
    portLink({
      at: definition.origin,
      severity: evidence ? undefined : 'info',
      summary: `${name} is ${url}, not a number. No line of the pod sets it: Service ${service} does, in every pod of the namespace, whichever it selects.${lookalike} ${evidence ?? ''}${evidence ? ' ' : ''}A pod that is older than the Service gets it only at its next start.`,
      remedy: isFatalIfSet
        ? `Rename the Service or ${LINKS_OFF}. Some Kafka images exit if it is set at all, so another value will not help.`
        : `The number is in ${linkPrefix(service)}_SERVICE_PORT. Set ${name} in env, which wins, or rename the Service, or ${LINKS_OFF}.`,
      variable: name,
      fixes: evidence ? [linksOffFix(context), isFatalIfSet ? undefined : setPortFix(context, name, port)] : [],
    }),
  ];
}

/** A namespace of a thousand `…-service` names is not helped by a thousand notes. */
const MOST_RISKY_NAMES = 12;

const riskyNames = derived((services: readonly ApiObject[]): readonly string[] =>
  services
    .map(({ name }) => name)
    .filter((name) => FRAGILE.has(name) || COMMON.test(name))
    .sort((a, b) => Number(FRAGILE.has(b)) - Number(FRAGILE.has(a)))
    .slice(0, MOST_RISKY_NAMES),
);

/** Whether the container's image, its name or that of a workload with no other container is the Service's. */
function runsProgram({ spec, pod }: ContainerContext, service: string): boolean {
  const image = textAt(spec, 'image')?.split('@')[0]?.split('/').at(-1)?.split(':')[0] ?? '';
  const stem = service.replace('-master', '');
  if (image === stem || image.endsWith(`-${stem}`) || image === `${stem}-openai`) return true;
  const [only, other] = mapsAt(pod.spec, 'containers');
  return textAt(spec, 'name') === service || (pod.workload.name === service && only === spec && !other);
}

function portFindings(
  context: ContainerContext,
  winners: ReadonlyMap<string, Definition>,
  texts: readonly Text[],
): Finding[] {
  const evidence = new Map<string, string | undefined>();
  for (const service of riskyNames(context.cluster.list('Service', context.pod.namespace))) {
    const isItsOwn = FRAGILE.has(service) && runsProgram(context, service);
    evidence.set(`${linkPrefix(service)}_PORT`, isItsOwn ? 'This program is known to read that name.' : undefined);
  }
  for (const name of winners.keys()) {
    if (name.endsWith('_HOST'))
      evidence.set(
        `${name.slice(0, -'HOST'.length)}PORT`,
        `The container sets ${name}, so its program probably reads both.`,
      );
  }
  for (const { node, subject, steps } of texts) {
    for (const { name, text } of steps)
      if (name?.endsWith('_PORT') && node.text.includes(`:${text}`))
        evidence.set(name, `${subject} uses it as a port.`);
  }
  return flatMap([...evidence.keys()], (name) => portFinding(context, name, evidence.get(name)));
}

function collisionFindings({ links, defined }: ContainerContext): Finding[] {
  return links.contested
    .slice(0, MOST_RISKY_NAMES)
    .filter((name) => !defined.current(name))
    .map((name) => {
      const rivals = (links.byName.get(name) ?? []).slice(0, -1);
      const summary = `${listed(rivals.map(({ source }) => source))} each make ${name}, and the kubelet picks one at random for each container.`;
      return collision({
        at: rivals.at(-1)?.origin,
        summary,
        remedy: `Rename one, set ${name} in env, or ${LINKS_OFF}.`,
        variable: name,
      });
    });
}

const bytesOf = derived(({ byName }: LinkSet): number => {
  let bytes = 0;
  for (const [name, rivals] of byName)
    bytes +=
      name.length + 2 + valueText(rivals.at(-1)?.value ?? '').replace(/‹.*?›/g, '0'.repeat(ADDRESS_BYTES)).length;
  return bytes;
});

function sizeFindings(context: ContainerContext): Finding[] {
  const { links, pod } = context;
  if (links.services.length < MANY_SERVICES) return [];
  const bytes = bytesOf(links);
  const summary = `${counted(links.services.length, 'Service')} add ${counted(links.byName.size, 'variable')} and about ${counted(bytes, 'byte')} to each container. Near 2 MB a process fails with "argument list too long", and scripts that pass the environment on fail from 128 KiB.`;
  return [
    manyServices({
      at: headOriginOf(pod.spec),
      summary,
      remedy: 'Set enableServiceLinks: false.',
      fixes: [linksOffFix(context)],
    }),
  ];
}

/** Failures in which a Service link has no rival, and so shadows nothing. */
export function linkFindings(
  context: ContainerContext,
  winners: ReadonlyMap<string, Definition>,
  texts: readonly Text[],
): Finding[] {
  return [...portFindings(context, winners, texts), ...collisionFindings(context), ...sizeFindings(context)];
}
