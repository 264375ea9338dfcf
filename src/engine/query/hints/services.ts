import { linkPrefix } from '../../model/link-prefix.ts';
import { placeOf, placeText } from '../../model/origin.ts';
import type { ServiceObject } from '../../report.ts';
import { type Hint, MOST_OF_A_KIND, type Question } from './hint.ts';

const LINK_SUFFIX = /^_(?:SERVICE_HOST|SERVICE_PORT(?:_\w+)?|PORT(?:_\d+_(?:TCP|UDP|SCTP)(?:_PROTO|_PORT|_ADDR)?)?)$/;
/** Endings that only a Service link has; `_PORT` is anyone's. */
const ONLY_A_LINK =
  /^([A-Z][A-Z0-9_]*?)_(?:SERVICE_HOST|SERVICE_PORT|PORT_\d+_(?:TCP|UDP|SCTP)(?:_PROTO|_PORT|_ADDR)?)$/;

function whyNoLink(service: ServiceObject, { container, name }: Question): Pick<Hint, 'kind' | 'text'> {
  const title = `Service ${service.name}`;
  const said = (text: string): Pick<Hint, 'kind' | 'text'> => ({ kind: 'service', text });
  if (service.namespace !== container.namespace) {
    const text = `${title} is in namespace ${service.namespace}, and Service links do not cross namespaces. Use its DNS name, ${service.name}.${service.namespace}.`;
    return { kind: 'other-namespace', text };
  }
  if (service.refusal)
    return said(`${title} never reaches the cluster, because of the error at ${placeText(service.refusal)}.`);
  if (service.address !== 'clusterIP') {
    const type = service.address === 'ExternalName' ? 'of type ExternalName' : 'headless';
    return said(`${title} is ${type}, so it has no cluster IP and makes no variables.`);
  }
  if (!service.links.includes(name)) return said(`${title} has no port of this name or number.`);
  return said(`${title} would make it, but the pod has enableServiceLinks: false.`);
}

/** Services that might have made the name as a link. */
export function serviceHints(question: Question): Hint[] {
  const { report, container, name } = question;
  const services = (report.objects?.services ?? []).filter(({ name: service }) => {
    const prefix = linkPrefix(service);
    return name.startsWith(prefix) && LINK_SUFFIX.test(name.slice(prefix.length));
  });
  const local = services.filter(({ namespace }) => namespace === container.namespace);
  const hints = (local.length > 0 ? local : services)
    .slice(0, MOST_OF_A_KIND)
    .map((service) => ({ ...placeOf(service), ...whyNoLink(service, question) }));
  const stem = hints.length === 0 ? ONLY_A_LINK.exec(name)?.[1] : undefined;
  if (stem === undefined) return hints;
  const service = stem.toLowerCase().replaceAll('_', '-');
  return [
    {
      kind: 'service',
      text: `A Service named ${service} in namespace ${container.namespace} would make it, and the files have none.`,
    },
  ];
}
