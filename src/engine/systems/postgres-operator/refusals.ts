import { decode } from '../../api-server/decode.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, entriesAt, itemsAt, type Node, textAt } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import { standbyCombines } from './clone-and-standby.ts';
import { nestedEntries } from './config.ts';
import { type Database, notCreated } from './database.ts';
import { majorsOf, sectionOf } from './defaults.ts';
import { postgresReleases } from './releases.ts';

const crdRefuses = defineRule(
  'postgres-crd',
  'error',
  'The CRD of this postgres-operator release refuses an object.',
  'Correct the field that the message names, or move to a release whose CRD has it.',
);

const prefixIsOptional = postgresReleases.change(
  '1.9.0',
  'A cluster’s name must begin with its teamId only with enable_team_id_clustername_prefix.',
);
export const stricterCrds = postgresReleases.change(
  '2.0.0',
  'The CRDs refuse init_containers, and a list of sidecars in an OperatorConfiguration. That kind’s CRD can be installed only from 2.0.1.',
);

const TIMESTAMP = /^\d+-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(?:\.\d+)?[+-]\d\d:\d\d$/;
const USER_NAME = /^[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?$/;
const REQUIRED = ['teamId', 'numberOfInstances', 'volume.size', 'postgresql.version'];
const TYPED = {
  'postgresql.version': 'string',
  'postgresql.parameters': '{}string',
  'patroni.initdb': '{}string',
  'standby.standby_port': 'string',
  podAnnotations: '{}string',
  env: '[]EnvVar',
};

/** The parts of the CRDs that bear on env. Where the release or the manifest may be incomplete, they only warn. */
export function checkSchema({ owner, spec, config, cluster: { settings } }: Database): Finding[] {
  const field = (path: string): Node | undefined => at(spec, ...path.split('.'));
  const findings = Object.entries(TYPED).flatMap(([path, type]) => {
    const node = field(path);
    return node ? decode(node, type, settings, ['spec', path]) : [];
  });
  const isChosen = settings.complete || settings.postgresOperator !== undefined;
  const refuse = (node: Node | undefined, what: string, remedy: string, isCertain = isChosen): void => {
    const summary = `The CRD of postgres-operator ${postgresReleases.chosen(settings)} refuses ${what}.`;
    findings.push(crdRefuses({ at: headOriginOf(node), severity: isCertain ? undefined : 'warning', summary, remedy }));
  };
  const missing = REQUIRED.filter((path) => !field(path));
  if (missing.length > 0)
    refuse(spec ?? owner.node, `a cluster without ${missing.join(', ')}`, 'Add what is missing.', settings.complete);
  const { oldest, newest } = majorsOf(settings);
  const version = Number(textAt(field('postgresql.version')));
  // A release after the newest modelled one may know newer versions.
  if (version < oldest || (version > newest && !stricterCrds.in(settings))) {
    refuse(
      field('postgresql.version'),
      `Postgres ${version}`,
      `It takes ${oldest} to ${newest}. Choose the operator’s release that you run.`,
    );
  }
  const timestamp = field('clone.timestamp');
  if (timestamp && !TIMESTAMP.test(textAt(timestamp) ?? ''))
    refuse(timestamp, 'this timestamp', 'End it in an offset such as +00:00.', true);
  const [s3, google, host] = ['s3_wal_path', 'gs_wal_path', 'standby_host'].map((key) => field(`standby.${key}`));
  if (field('standby') && (s3 ? google : !google && !host))
    refuse(field('standby'), 'this standby', 'Give it one WAL path, or a host.', true);
  else if (host && (s3 ?? google) && !standbyCombines.in(settings))
    refuse(host, 'a standby with both a host and a WAL path', 'Keep one of them.');
  for (const { key, child, section } of config.object ? nestedEntries(config.object) : []) {
    const home = sectionOf(key) ?? section;
    const remedy = `Move it to configuration${home && `.${home}`}. The table is made without it.`;
    if (home !== section) refuse(child, `${key} in this place`, remedy, false);
  }
  if (!stricterCrds.in(settings)) return findings;
  if (field('init_containers')) refuse(field('init_containers'), 'init_containers', 'Write initContainers.');
  if (config.node('sidecars')?.type === 'list')
    refuse(config.node('sidecars'), 'a list under configuration.sidecars', 'Put them in spec.sidecars.');
  if (!config.isFlat && postgresReleases.chosen(settings) === stricterCrds.from) {
    const summary = `The OperatorConfiguration CRD of ${stricterCrds.from} cannot be installed.`;
    findings.push(
      crdRefuses({
        at: headOriginOf(at(config.object?.node, 'kind')),
        severity: 'warning',
        summary,
        remedy: 'Move to 2.0.1.',
      }),
    );
  }
  return findings;
}

/** Why the operator makes nothing at all. */
export function checkName({ owner, spec, config, releases }: Database): Finding | undefined {
  const team = textAt(spec, 'teamId');
  if (team === undefined || (prefixIsOptional.in(releases) && !config.isOn('enable_team_id_clustername_prefix')))
    return undefined;
  if (owner.name.toLowerCase().startsWith(`${team.toLowerCase()}-`)) return undefined;
  return notCreated({
    at: headOriginOf(at(owner.node, 'metadata', 'name')),
    summary: `The name ${owner.name} does not begin with the teamId, so the operator makes no pod.`,
    remedy: `Call it ${team.toLowerCase()}-${owner.name}.`,
    realError: 'name must match {TEAM}-{NAME} format',
  });
}

/** Why the operator makes the Services, but no Secret. */
export function checkUsers({ spec, config }: Database): Finding | undefined {
  const [user, node] =
    [...entriesAt(spec, 'users')].find(([name]) => !name.split('.').every((part) => USER_NAME.test(part))) ?? [];
  if (node) {
    const summary = `${user} is no valid user name, so the operator makes no pod.`;
    const realError = `could not init robot users: invalid username: "${user}"`;
    return notCreated({
      at: headOriginOf(node),
      summary,
      remedy: 'Use lower-case letters, digits, - and _.',
      realError,
    });
  }
  if (config.text('secret_name_template')) return undefined;
  return notCreated({
    at: headOriginOf(config.node('secret_name_template')),
    summary: 'secret_name_template is empty, so the operator can name no Secret and makes no pod.',
    remedy: 'Set it. An OperatorConfiguration gets the default only if it has a kubernetes section, and {} is enough.',
    realError:
      'could not create secrets: Secret "" is invalid: metadata.name: Required value: name or generateName is required',
  });
}

/** Why the operator makes no StatefulSet. */
export function checkSwitches({ spec, config }: Database): Finding | undefined {
  const switches = { sidecars: 'enable_sidecars', initContainers: 'enable_init_containers' };
  const [field, key] =
    Object.entries(switches).find(([each, setting]) => itemsAt(spec, each).length > 0 && config.isOff(setting)) ?? [];
  if (!field) return undefined;
  const summary = `The cluster has ${field} and ${key} is off, so the operator makes no pod.`;
  return notCreated({ at: headOriginOf(at(spec, field)), summary, remedy: `Switch ${key} on, or take them out.` });
}
