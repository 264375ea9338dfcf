import type { Releases } from '../model/release.ts';
import { kubernetesReleases } from './releases.ts';

export const relaxedNames = kubernetesReleases.change(
  '1.32',
  'A name in env, or a prefix, may be any printable ASCII but =. Before, it had letters, digits, _, - and . only, and no digit first.',
);

/** Each check gives the API server's complaint, or nothing for a valid text. */
export type NameCheck = (text: string) => string | undefined;

const matching =
  (pattern: RegExp, longest: number, complaint: string): NameCheck =>
  (text) => {
    if (text.length > longest) return `must be no more than ${longest} characters`;
    return pattern.test(text) ? undefined : complaint;
  };

const LOWER = 'must consist of lower case alphanumeric characters';
const ENDS = 'must start and end with an alphanumeric character';
const QUALIFIED = /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;

export const dnsLabel = matching(
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/,
  63,
  `a lowercase RFC 1123 label ${LOWER} or '-', and ${ENDS}`,
);

export const dnsSubdomain = matching(
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
  253,
  `a lowercase RFC 1123 subdomain ${LOWER}, '-' or '.', and ${ENDS}`,
);

const letterFirstLabel = matching(
  /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
  63,
  `a DNS-1035 label ${LOWER} or '-', start with an alphabetic character, and end with an alphanumeric character`,
);

export const relaxedServiceNames = kubernetesReleases.change('1.36', 'The name of a Service may begin with a digit.');

export const serviceNameCheck = (releases: Releases): NameCheck =>
  relaxedServiceNames.in(releases) ? dnsLabel : letterFirstLabel;

const portCharacters = matching(
  /^[-a-z0-9]+$/,
  15,
  'must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)',
);

export const portName: NameCheck = (text) => {
  if (/^[-0-9]+$/.test(text)) return 'must contain at least one letter (a-z)';
  if (text.includes('--')) return 'must not contain consecutive hyphens';
  return /^-|-$/.test(text) ? 'must not begin or end with a hyphen' : portCharacters(text);
};

const namePart = matching(
  QUALIFIED,
  63,
  `name part must consist of alphanumeric characters, '-', '_' or '.', and ${ENDS}`,
);

export const labelKey: NameCheck = (text) => {
  const slash = text.indexOf('/');
  const prefixFault = slash < 0 ? undefined : dnsSubdomain(text.slice(0, slash));
  return prefixFault ? `prefix part ${prefixFault}` : namePart(text.slice(slash + 1));
};

export const annotationKey: NameCheck = (text) => labelKey(text.toLowerCase());

const nonEmptyLabelValue = matching(
  QUALIFIED,
  63,
  `a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and ${ENDS}`,
);
export const labelValue: NameCheck = (text) => (text === '' ? undefined : nonEmptyLabelValue(text));

const notADirectory: NameCheck = (text) => {
  if (text === '.' || text === '..') return `must not be '${text}'`;
  return text.startsWith('..') ? "must not start with '..'" : undefined;
};

const keyCharacters = matching(
  /^[-.\w]+$/,
  253,
  "a valid config key must consist of alphanumeric characters, '-', '_' or '.'",
);
export const dataKey: NameCheck = (text) => keyCharacters(text) ?? notADirectory(text);

const strictCharacters = matching(
  /^[-._a-zA-Z][-.\w]*$/,
  Number.POSITIVE_INFINITY,
  "a valid environment variable name must consist of alphabetic characters, digits, '_', '-', or '.', and must not start with a digit",
);
export const strictEnvName: NameCheck = (text) => strictCharacters(text) ?? notADirectory(text);

export const relaxedEnvName = matching(
  /^[ -<>-~]+$/,
  Number.POSITIVE_INFINITY,
  "a valid environment variable name must consist only of printable ASCII characters other than '='",
);

export const envNameCheck = (releases: Releases): NameCheck =>
  relaxedNames.in(releases) ? relaxedEnvName : strictEnvName;
