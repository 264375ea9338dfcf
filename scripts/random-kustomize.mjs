#!/usr/bin/env node
// Prints random kustomize trees as cases, one a line, to be recorded from the real program and compared.
// Usage: random-kustomize.mjs COUNT [SEED] [RELEASE]
import { compareVersions } from 'compare-versions';

const [count = '200', seed = '1', release] = process.argv.slice(2);
const since = (version) => !release || compareVersions(release, version) >= 0;

let state = 0;
function random() {
  state = (state + 0x9e3779b9) | 0;
  const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
}
const chance = (probability) => random() < probability;
const pick = (choices) => choices[Math.floor(random() * choices.length)];
const word = (words) => pick(words.split(' '));
const maybe = (probability, make) => (chance(probability) ? make() : undefined);
const some = (most, make) => Array.from({ length: 1 + Math.floor(random() * most) }, make);
const distinct = (words, most) => [...new Set(some(most, () => word(words)))];

/** Block YAML. A string is written as it is, so that a case can choose its quotes. */
function yaml(value, margin = '') {
  if (typeof value !== 'object') {
    if (!String(value).includes('\n')) return value === '' ? '\n' : ` ${value}\n`;
    return ` |\n${value.replace(/^(?=.)/gm, `${margin}  `)}`;
  }
  const isList = Array.isArray(value);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  if (members.length === 0) return isList ? ' []\n' : ' {}\n';
  return `\n${members.map(([key, member]) => `${margin}${isList ? '-' : `${key}:`}${yaml(member, `${margin}  `)}`).join('')}`;
}
const text = (value) =>
  yaml(value)
    .slice(1)
    .replace(/^( *-)\n +/gm, '$1 ');
const quoted = JSON.stringify;

const NAMES = 'A B HOST DB_HOST PORT URL';
const COMMON = [
  'x',
  'text',
  '"1"',
  "'two'",
  '"true"',
  '$(A)',
  'pg://$(HOST):$(PORT)',
  '$(V1)',
  'a-$(V2)-$$(V1)',
  'a/b/c',
];
const ODD = [
  '8080',
  'true',
  'yes',
  'off',
  '1.50',
  '0x1F',
  '022',
  '1e3',
  '""',
  '',
  'null',
  '~',
  '2021-01-02',
  '08:15',
  '"a: b"',
  'é<&>',
];
const scalar = () => pick(chance(0.75) ? COMMON : ODD);
const pairs = (make = () => word('a b "1" $(V1) "yes"')) =>
  Object.fromEntries(distinct('tier team app', 2).map((key) => [key, make()]));
const reference = () => ({ name: word('cfg cfg plain sec other') });

function envEntry(name, isPatch) {
  if (isPatch && chance(0.2)) {
    return pick([
      { name },
      { name, $patch: 'delete' },
      { name, $patch: 'replace', value: 'r' },
      { name, value: 'null' },
    ]);
  }
  if (chance(0.8)) return { name: chance(0.1) ? quoted(name) : name, value: scalar() };
  return { name, valueFrom: { [word('configMapKeyRef secretKeyRef')]: { ...reference(), key: word(NAMES) } } };
}

function keyedList(items, isPatch) {
  if (!isPatch || chance(0.85)) return items;
  return pick([
    [{ $patch: 'replace' }, ...items],
    [{ $patch: 'delete' }],
    [],
    'null',
    [...items, { value: 'nameless' }],
  ]);
}

const port = (field) => ({
  [field]: word('80 90'),
  protocol: maybe(0.4, () => word('TCP UDP')),
  name: maybe(0.5, () => word('web admin')),
});

function container(name, isPatch) {
  const often = isPatch ? 0.25 : 0.5;
  const names = chance(0.15) ? some(4, () => word(NAMES)) : distinct(NAMES, 5);
  return {
    name,
    $patch: maybe(isPatch ? 0.05 : 0, () => word('delete replace')),
    image: maybe(isPatch ? 0.2 : 1, () => word('app app:1 example.com:5000/app:2 app@sha256:abc side:1@sha256:abc')),
    args: maybe(often, () => some(2, () => pick(COMMON))),
    env: maybe(0.9, () =>
      keyedList(
        names.map((each) => envEntry(each, isPatch)),
        isPatch,
      ),
    ),
    envFrom: maybe(often, () => some(2, () => ({ [word('configMapRef secretRef')]: reference() }))),
    ports: maybe(often / 2, () => some(3, () => port('containerPort'))),
    volumeMounts: maybe(often / 2, () => some(2, () => ({ name: 'data', mountPath: word('/a /b /$(V1)') }))),
  };
}

const volume = () =>
  pick([
    { configMap: reference() },
    { secret: { secretName: 'sec' } },
    { nfs: { server: '$(V1)', path: '/$(V1)' } },
    { emptyDir: {} },
  ]);

const podSpec = (isPatch) => ({
  serviceAccountName: maybe(0.2, () => 'runner'),
  initContainers: maybe(0.15, () => [container('init', isPatch)]),
  containers: [container('app', isPatch), maybe(0.2, () => container('side', isPatch))],
  volumes: maybe(0.3, () => distinct('data more', 2).map((name) => ({ name, ...volume() }))),
});

const WORKLOADS = [
  ...Array(4).fill('apps/v1 Deployment'),
  ...[
    'apps/v1 StatefulSet',
    'apps/v1 DaemonSet',
    'apps/v1 ReplicaSet',
    'batch/v1 Job',
    'batch/v1 CronJob',
    'batch/v1beta1 CronJob',
  ],
  ...['v1 Pod', 'v1 ReplicationController', 'argoproj.io/v1alpha1 Rollout', 'apps/v1beta2 Deployment'],
];
const podPath = (kind) =>
  ({ Pod: 'spec', CronJob: 'spec.jobTemplate.spec.template.spec' })[kind] ?? 'spec.template.spec';

function workload({ apiVersion, kind, name, namespace }, isPatch) {
  const odd = () => pairs(chance(0.3) ? scalar : undefined);
  const metadata = { name, namespace, labels: maybe(0.3, odd), annotations: maybe(0.3, odd) };
  const template = { metadata: maybe(isPatch ? 0.2 : 0.9, () => ({ labels: pairs() })), spec: podSpec(isPatch) };
  const spec = { Pod: template.spec, CronJob: { jobTemplate: { spec: { template } } } }[kind] ?? {
    replicas: maybe(0.3, () => 2),
    serviceName: kind === 'StatefulSet' ? 'db' : undefined,
    selector: maybe(isPatch ? 0 : 0.7, () => (apiVersion === 'v1' ? { app: 'a' } : { matchLabels: { app: 'a' } })),
    template,
  };
  return { apiVersion, kind, metadata, spec };
}

const object = (apiVersion, kind, name, rest) => ({ apiVersion, kind, metadata: { name }, ...rest });
const service = () =>
  object('v1', 'Service', 'db', { spec: { selector: maybe(0.5, pairs), ports: some(2, () => port('port')) } });
const data = () => Object.fromEntries(distinct(NAMES, 3).map((key) => [key, scalar()]));
const RBAC = 'rbac.authorization.k8s.io';

function bystanders() {
  const subject = () => ({
    kind: 'ServiceAccount',
    name: word('runner runner default'),
    namespace: maybe(0.6, () => word('default one')),
  });
  const binding = (scope) =>
    object(`${RBAC}/v1`, `${scope}RoleBinding`, 'bind', {
      roleRef: { apiGroup: RBAC, kind: `${scope}Role`, name: 'role' },
      subjects: some(2, subject),
    });
  const scope = pick(['', 'Cluster']);
  const access = [
    object('v1', 'ServiceAccount', 'runner', { imagePullSecrets: maybe(0.3, () => [{ name: 'sec' }]) }),
    object(`${RBAC}/v1`, `${scope}Role`, 'role', { rules: [{ resourceNames: ['cfg', 'sec'] }] }),
    binding(scope),
  ];
  const backend = { service: { name: 'db' } };
  return [
    service(),
    object('v1', 'ConfigMap', 'plain', {
      data: { ...data(), A: 'a', doc: pick([quoted('{"b":{"c":"x"},"a":1}'), 'b:\n  c: x # note\n\nl:\n  - 1\n']) },
    }),
    ...(chance(0.25) ? access : []),
    maybe(0.1, () => object('v1', 'Namespace', 'one')),
    maybe(0.1, () =>
      object('networking.k8s.io/v1', 'Ingress', 'in', {
        spec: { defaultBackend: backend, tls: [{ secretName: 'sec', hosts: ['$(V1)'] }] },
      }),
    ),
    maybe(0.1, () =>
      object('autoscaling/v2', 'HorizontalPodAutoscaler', 'hpa', {
        spec: { scaleTargetRef: { kind: 'Deployment', name: 'api' } },
      }),
    ),
  ].filter(Boolean);
}

const savedAs = (content) =>
  (chance(0.08) ? '\uFEFF' : '') + (chance(0.1) ? content.replaceAll('\n', '\r\n') : content);
const VALUES = [
  '1',
  'v',
  'true',
  'a=b',
  '"q"',
  '\'q"',
  ' pad ',
  'x # c',
  '',
  '$(V1)',
  'é<\b>',
  'long'.repeat(14),
  'a/b/c',
];

function generator(name, folder, files, behavior, namespace) {
  const keys = [...new Set(['A', ...distinct(NAMES, 5)])];
  const cut = Math.floor(random() * (keys.length + 1));
  const line = (key) => (chance(0.1) ? key : `${chance(0.03) ? pick(['export ', '  ']) : ''}${key}=${pick(VALUES)}`);
  const file = `${name}.env`;
  files[`${folder}/${file}`] = savedAs([...keys.slice(0, cut).map(line), pick(['', '# note', ''])].join('\n'));
  return {
    name,
    namespace,
    behavior,
    type: maybe(name === 'sec' ? 0.2 : 0, () => 'example.com/own'),
    ...(since('2.1.0') ? { envs: [file] } : { env: file }),
    literals: keys.slice(cut).map((key) => quoted(`${key}=${pick(VALUES)}`)),
    files: maybe(0.15, () => [pick([file, `whole=${file}`])]),
    options: maybe(since('4.0.0') ? 0.25 : 0, options),
  };
}

const options = () => ({
  disableNameSuffixHash: maybe(0.4, () => chance(0.7)),
  immutable: maybe(since('4.1.3') ? 0.2 : 0, () => true),
  labels: maybe(0.4, pairs),
  annotations: maybe(0.3, pairs),
});

function operation({ kind }) {
  const app = `/${podPath(kind).replaceAll('.', '/')}/containers/0`;
  const entry = () => envEntry(word(NAMES));
  return pick([
    { op: 'add', path: `${app}/env/${word('- - 0 1 -1')}`, value: entry() },
    { op: word('add replace'), path: `${app}/env/0/value`, value: scalar() },
    { op: word('add replace'), path: `${app}/env`, value: some(2, entry) },
    { op: word('remove replace'), path: `${app}/env/${word('0 -1')}`, value: entry() },
    { op: word('move copy'), from: `${app}/env/0`, path: `${app}/env/-` },
    { op: 'add', path: `/metadata/${word('annotations/a~1b annotations/n labels')}`, value: pick([scalar(), pairs()]) },
    { op: 'test', path: `${app}/name`, value: 'app' },
    { op: 'add', path: `${app}/envFrom`, value: [{ configMapRef: reference() }] },
  ]);
}

const selector = (main) =>
  pick([
    { kind: main.kind },
    { name: 'api' },
    { kind: main.kind, name: quoted(word('.*api.* a(p|q)i [a-c]p+i? ap')) },
    {
      kind: main.kind,
      labelSelector: quoted(pick(['tier', '!tier', 'tier=a', 'tier!=a', 'team in (a, b)', 'app notin (a),tier'])),
    },
    { kind: main.kind, namespace: word('default one two') },
  ]);

function replacement(main) {
  const app = `${podPath(main.kind)}.containers.${word('0 [name=app] *')}`;
  const source = pick([
    { kind: word('ConfigMap Secret'), name: 'cfg', fieldPath: 'data.A' },
    { kind: 'ConfigMap', name: 'cfg', fieldPath: maybe(0.7, () => 'data.A') },
    { kind: 'ConfigMap', name: 'plain', fieldPath: word('data.A data') },
    { kind: 'Service', fieldPath: word('spec.ports.0.port metadata.name') },
  ]);
  if (source.kind === 'Secret') source.name = 'sec';
  const target = () => {
    const common = {
      select: chance(0.8) ? { kind: main.kind } : selector(main),
      reject: maybe(0.15, () => [selector(main)]),
    };
    const split = maybe(0.2, () => ({ delimiter: '/', index: pick([-1, 0, 1, 9]) }));
    if (chance(0.1))
      return {
        select: { name: 'plain' },
        fieldPaths: [word('data.A data.doc.b.c data.doc.b.d')],
        options: { create: chance(0.5) },
      };
    const path = pick([
      ...Array(3).fill(`${app}.env.[name=${word(NAMES)}].value`),
      `${app}.env.0.value`,
      `${app}.image`,
      'metadata.labels.tier',
      'metadata.annotations.[a.b]',
    ]);
    return { ...common, fieldPaths: [path], options: { create: chance(0.75), ...split } };
  };
  const literal = maybe(since('5.7.0') ? 0.15 : 0, () => quoted(pick(VALUES.slice(0, 5))));
  const options = maybe(0.1, () => ({ delimiter: '/', index: 0 }));
  return { source: literal ? undefined : { ...source, options }, sourceValue: literal, targets: some(2, target) };
}

function patchFields(main, folder, files) {
  const saved = (content) => {
    const name = `patch-${Object.keys(files).length}.yaml`;
    files[`${folder}/${name}`] = savedAs(content);
    return name;
  };
  const given = (content) => (chance(0.5) ? { path: saved(content) } : { patch: content });
  const other = () => pick([service(), object('v1', 'ConfigMap', word('cfg plain'), { data: data() })]);
  const merge = () => text(chance(0.8) ? workload(main, true) : other());
  const json = () => text(some(2, () => operation(main)));
  const [version, group] = main.apiVersion.split('/').reverse();
  const patch = () =>
    pick([
      () => given(merge()),
      () => ({
        ...given(text(workload({ ...main, name: 'any' }, true))),
        target: selector(main),
        options: maybe(since('4.1.0') ? 0.1 : 0, () => ({ allowNameChange: true })),
      }),
      () => ({ ...given(json()), target: selector(main) }),
    ])();
  return {
    patchesStrategicMerge: maybe(since('3.1.0') ? 0.2 : 0.6, () => [saved(merge())]),
    patches: maybe(since('3.1.0') ? 0.6 : 0, () => some(2, patch)),
    patchesJson6902: maybe(0.1, () => [
      { path: saved(json()), target: { group, version, kind: main.kind, name: 'api' } },
    ]),
  };
}

function variable(name) {
  const [kind, object, ...paths] = pick([
    ['Service', 'db', undefined, 'spec.ports[0].port'],
    ['ConfigMap', 'cfg', undefined, 'data.A'],
    ['Secret', 'sec', 'data.A'],
  ]);
  const fieldpath = pick(paths);
  return { name, objref: { apiVersion: 'v1', kind, name: object }, fieldref: fieldpath && { fieldpath } };
}

function transformer() {
  const fieldSpecs = [
    {
      path: word('metadata/labels spec/template/metadata/labels'),
      kind: maybe(0.5, () => 'Deployment'),
      create: chance(0.7),
    },
  ];
  const [kind, rest] = pick([
    ['LabelTransformer', { labels: pairs(), fieldSpecs }],
    ['AnnotationsTransformer', { annotations: pairs(), fieldSpecs }],
    [
      'PrefixSuffixTransformer',
      { prefix: 't-', fieldSpecs: [{ path: 'metadata/name', kind: word('ConfigMap Service') }] },
    ],
    ['ImageTagTransformer', { imageTag: { name: 'app', newTag: 't' } }],
    [
      'NamespaceTransformer',
      {
        metadata: { name: 't', namespace: 'two' },
        unsetOnly: maybe(since('4.5.7') ? 0.5 : 0, () => true),
        fieldSpecs: [{ path: 'metadata/namespace', create: true }],
      },
    ],
  ]);
  return text(object('builtin', kind, 't', rest));
}

function configuration({ kind }) {
  const app = `${podPath(kind).replaceAll('.', '/')}/containers`;
  return text({
    varReference: [
      pick([
        { kind: 'ConfigMap', path: 'data' },
        { kind: maybe(0.7, () => kind), path: `${app}/env/value` },
        { path: 'spec/template/spec/volumes/nfs' },
      ]),
    ],
    nameReference: maybe(0.5, () => [
      {
        kind: 'ConfigMap',
        version: maybe(0.5, () => 'v1'),
        fieldSpecs: [{ kind, path: `${app}/envFrom/configMapRef/name` }],
      },
    ]),
  });
}

/** The fields that any level may have. */
function commonFields(main, folder, files, vars, weight) {
  const often = (probability, from, make) => maybe(since(from) ? probability * weight : 0, make);
  const beside = (name, content) => Object.assign(files, { [`${folder}/${name}`]: content }) && [name];
  const image = () => ({
    name: word('app side example.com:5000/app'),
    newName: maybe(0.4, () => 'new/app'),
    newTag: maybe(0.6, () => '"9"'),
    digest: maybe(0.2, () => 'sha256:def'),
  });
  const label = () => ({
    pairs: pairs(),
    includeSelectors: maybe(0.3, () => true),
    includeTemplates: maybe(since('4.5.5') ? 0.4 : 0, () => true),
  });
  return {
    namespace: often(0.3, '1', () => word('one two')),
    namePrefix: often(0.3, '1', () => word('p- q-')),
    nameSuffix: often(0.15, '1', () => word('-s -t')),
    commonLabels: often(0.25, '1', pairs),
    commonAnnotations: often(0.15, '1', pairs),
    labels: often(0.2, '4.1.0', () => some(2, label)),
    images: often(0.2, '1', () => some(2, image)),
    replicas: often(/Deployment|Set/.test(main.kind) ? 0.1 : 0, '2.1.0', () => [{ name: 'api', count: 3 }]),
    replacements: often(0.35, '4.1.3', () => some(2, () => replacement(main))),
    vars: often(vars.length > 0 ? 0.3 : 0, '1', () => [variable(vars.pop())]),
    generatorOptions: often(0.15, '1', options),
    configurations: often(0.15, '1', () => beside('config.yaml', configuration(main))),
    transformers: often(0.1, '3.0.0', () => beside('transformer.yaml', transformer())),
    ...(chance(weight) ? patchFields(main, folder, files) : {}),
  };
}

function scenario() {
  const files = {};
  const [apiVersion, kind] = pick(WORKLOADS).split(' ');
  const main = { apiVersion, kind, name: 'api', namespace: maybe(0.1, () => 'default') };
  const vars = ['V2', 'V1'];
  const folders = since('2.1.0') ? 'resources' : 'bases';
  const level = (folder, weight, fields, behavior) => {
    const generators = (name) => maybe(behavior ? 0.4 : 1, () => [generator(name, folder, files, behavior?.())]);
    const all = {
      ...fields,
      configMapGenerator: generators('cfg'),
      secretGenerator: generators('sec'),
      ...commonFields(main, folder, files, vars, weight),
    };
    files[`${folder}/kustomization.yaml`] = savedAs(text(all));
  };
  const behavior = () => word('merge merge replace');
  files['base/app.yaml'] = savedAs([workload(main, false), ...bystanders()].map(text).join('---\n'));
  level('base', 0.5, { resources: ['app.yaml'] });
  const hasComponent = since('3.7.0') && chance(0.25);
  if (hasComponent)
    level(
      'extra',
      0.5,
      { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', namePrefix: '""' },
      behavior,
    );
  level('prod', 1, { [folders]: ['../base'], components: hasComponent ? ['../extra'] : undefined }, behavior);
  if (chance(0.75)) return { files, root: 'prod' };
  const twin = pick([{ namePrefix: 'z-' }, { nameSuffix: '-z' }, { namespace: 'three' }]);
  const hasTwin = chance(0.5);
  if (hasTwin) files['twin/kustomization.yaml'] = text({ [folders]: ['../base'], ...twin });
  level('top', 0.4, { [folders]: ['../prod', hasTwin ? '../twin' : undefined] }, hasTwin ? () => 'merge' : behavior);
  return { files, root: 'top' };
}

for (let index = 0; index < Number(count); index++) {
  state = Number(seed) * 1_000_003 + index;
  const { files, root } = scenario();
  const settings = { kustomizeRoot: root, kustomize: release, buildEnv: { HOST: 'from-shell' } };
  console.log(JSON.stringify({ name: `random-${release ?? 'newest'}-${seed}-${index}`, files, settings }));
}
