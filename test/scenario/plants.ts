import fc from 'fast-check';
import { Document, parseAllDocuments, visit } from 'yaml';

// Every way we know of to write a secret into a scenario, for the tests that show that none gets out.

export const base64 = (text) => Buffer.from(text).toString('base64');
export const oneLine = (secret) => secret.replaceAll('\n', ' ');
export const oneWord = (secret) => secret.replace(/[^\w!*+.=~-]/g, '.');

export const object = (kind, name, rest) => ({ apiVersion: 'v1', kind, metadata: { name }, ...rest });
export const pod = (container, metadata = {}) =>
  object('Pod', 'api', {
    metadata: { name: 'api', ...metadata },
    spec: { containers: [{ name: 'app', image: 'app', ...container }] },
  });
const fromSecret = pod({ envFrom: [{ secretRef: { name: 'db' } }] });
const fromConfig = pod({ envFrom: [{ configMapRef: { name: 'db' } }] });
const secretOf = (rest) => object('Secret', 'db', rest);
const lastApplied = (was) => ({
  annotations: { 'kubectl.kubernetes.io/last-applied-configuration': `${JSON.stringify(was)}\n` },
});
const named = (value) => pod({ env: [{ name: 'DB_PASSWORD', value }] });
const yaml = (data) => new Document(data).toString();

const manifests = (...documents) => ({ files: { 'app.yaml': documents } });
const tree = (kustomization, files = {}, base = [fromSecret]) => ({
  files: { 'kustomization.yaml': [{ resources: ['app.yaml'], ...kustomization }], 'app.yaml': base, ...files },
});
const withSecret = [fromSecret, secretOf({ data: { A: 'eA==' } })];
const withImage = (name, text) => ({
  files: { 'app.yaml': [pod({})], [name]: text },
  settings: { images: { app: name } },
});

/** Each gives a scenario in which a file is text, or a list of documents that is yet to be written. */
export const PLANTS = {
  'Secret data': (s) => manifests(fromSecret, secretOf({ data: { A: base64(s) } })),
  'Secret data that is not base64': (s) => manifests(fromSecret, secretOf({ data: { A: s } })),
  'Secret data wrapped in lines': (s) =>
    manifests(fromSecret, secretOf({ data: { A: base64(s).replace(/.{16}/g, '$&\n') } })),
  'Secret stringData': (s) => manifests(fromSecret, secretOf({ stringData: { A: s, name: s } })),
  'a Secret with its keys sorted': (s) =>
    manifests({ apiVersion: 'v1', data: { A: base64(s) }, kind: 'Secret', metadata: { name: 'db' } }, fromSecret),
  'a Secret in a List': (s) =>
    manifests({ apiVersion: 'v1', kind: 'List', items: [fromSecret, secretOf({ data: { A: base64(s) } })] }),
  'a SecretList': (s) =>
    manifests(fromSecret, {
      apiVersion: 'v1',
      kind: 'SecretList',
      items: [{ metadata: { name: 'db' }, data: { A: base64(s) } }],
    }),
  'a registry login': (s) =>
    manifests(
      pod({}),
      secretOf({
        type: 'kubernetes.io/dockerconfigjson',
        data: { '.dockerconfigjson': base64(JSON.stringify({ auths: { r: { password: s } } })) },
      }),
    ),
  'the last-applied annotation of a Secret': (s) =>
    manifests(
      fromSecret,
      secretOf({
        metadata: { name: 'db', ...lastApplied(secretOf({ stringData: { A: s }, data: { B: base64(s) } })) },
        data: { A: 'eA==' },
      }),
    ),
  'the last-applied annotation of a Pod': (s) => manifests(pod({}, lastApplied(named(s)))),
  'a literal under a secret name': (s) => manifests(named(s)),
  'a literal above its name': (s) =>
    manifests(
      pod({
        env: [
          { name: 'A', value: 'x' },
          { value: s, name: 'API_TOKEN' },
          { name: 'B', value: 'y' },
        ],
      }),
    ),
  'a shadowed duplicate': (s) =>
    manifests(
      pod({
        env: [
          { name: 'TOKEN', value: s },
          { name: 'TOKEN', value: '' },
        ],
      }),
    ),
  'a bare env list': (s) => manifests({ env: [{ name: 'DB_PASSWORD', value: s }] }),
  'a ConfigMap key': (s) => manifests(fromConfig, object('ConfigMap', 'db', { data: { DB_PASSWORD: s } })),
  'a file inside a ConfigMap': (s) =>
    manifests(
      fromConfig,
      object('ConfigMap', 'db', {
        data: {
          'app.yml': yaml({ db: { host: 'x', password: s } }),
          'app.properties': `a=b\ndb.password=${oneLine(s)}\n`,
        },
      }),
    ),
  'a copy through $(VAR)': (s) =>
    manifests(
      secretOf({ stringData: { A: s } }),
      pod({
        envFrom: [{ secretRef: { name: 'db' } }],
        env: [
          { name: 'URL', value: 'db://$(A)@db' },
          { name: 'AGAIN', value: '$(URL)' },
        ],
        args: ['--x=$(AGAIN)'],
      }),
    ),
  'a named literal copied through $(VAR)': (s) =>
    manifests(
      pod({
        env: [
          { name: 'PASSWORD', value: s },
          { name: 'URL', value: 'x$(PASSWORD)' },
        ],
        command: ['$(URL)'],
      }),
    ),
  'a password in a URL': (s) =>
    manifests(pod({ env: [{ name: 'DATABASE_URL', value: `postgres://app:${oneWord(s)}@db:5432/app` }] })),
  'a flag': (s) => manifests(pod({ args: [`--db-password=${s}`, '--token', s] })),
  'a shell command': (s) =>
    manifests(pod({ command: ['sh', '-c', `export PGPASSWORD=${oneWord(s)}\nrun --token ${oneWord(s)}\n`] })),
  'a probe header': (s) =>
    manifests(pod({ livenessProbe: { httpGet: { port: 80, httpHeaders: [{ name: 'Authorization', value: s }] } } })),
  'anchors and aliases': (s) => ({
    files: {
      'app.yaml': `apiVersion: v1\nkind: List\nitems:\n- kind: ConfigMap\n  apiVersion: v1\n  metadata: {name: c}\n  data: &all\n    A: &one ${JSON.stringify(s)}\n- kind: Secret\n  apiVersion: v1\n  metadata: {name: db}\n  stringData:\n    <<: *all\n    B: *one\n- ${JSON.stringify(fromSecret)}\n`,
    },
  }),
  'a duplicate YAML key': (s) => ({
    files: { 'app.yaml': `${yaml(fromSecret)}---\n${yaml(secretOf({ stringData: { A: s } }))}stringData:\n  A: x\n` },
  }),
  comments: (s) => ({
    files: {
      'app.yaml': `${yaml(fromSecret)}---\n${yaml(secretOf({}))}data:\n  # ${oneLine(s)}\n  A: eA== # ${oneLine(s)}\n`,
    },
  }),
  'a commented-out entry': (s) => ({
    files: { 'app.yaml': `${yaml(named(''))}      # - name: OLD_TOKEN\n      #   value: ${JSON.stringify(s)}\n` },
  }),
  'a Helm template': (s) => ({
    files: {
      'app.yaml': `{{- if .Values.db }}\n${yaml(secretOf({ stringData: { A: s } }))}{{- end }}\n---\n{{- if .Values.on }}\n${yaml(named(s))}{{- end }}\n`,
    },
  }),
  'secretGenerator literals': (s) => tree({ secretGenerator: [{ name: 'db', literals: [`A=${s}`] }] }),
  'a secretGenerator env file': (s) =>
    tree(
      { secretGenerator: [{ name: 'db', envs: ['conf/db.txt'] }] },
      { 'conf/db.txt': `A=${oneLine(s)}\n# B=${oneLine(s)}\n` },
    ),
  'a quoted value of several lines in an env file': (s) =>
    tree(
      { secretGenerator: [{ name: 'db', envs: ['db.txt'] }] },
      { 'db.txt': `A="${oneWord(s).replaceAll('.', '\n')}"\nB=x\n` },
    ),
  'a secretGenerator file': (s) =>
    tree({ secretGenerator: [{ name: 'db', files: ['A=a.yaml', 'b'] }] }, { 'a.yaml': [{ a: s }], b: `${s}\n` }),
  'a generator in an overlay that is not built': (s) =>
    tree(
      {},
      {
        'other/kustomization.yaml': [{ secretGenerator: [{ name: 'db', envs: ['../shared/x'] }] }],
        'shared/x': `A=${oneLine(s)}\n`,
      },
      [pod({})],
    ),
  'a builtin generator': (s) =>
    tree(
      { generators: ['gen.yaml'] },
      {
        'gen.yaml': [
          {
            apiVersion: 'builtin',
            kind: 'SecretGenerator',
            metadata: { name: 'db' },
            literals: [`A=${s}`],
            envs: ['x'],
          },
        ],
        x: `B=${oneLine(s)}\n`,
      },
    ),
  'configMapGenerator under secret names': (s) =>
    tree(
      { configMapGenerator: [{ name: 'db', literals: [`DB_PASSWORD=${s}`], envs: ['x'], files: ['API_TOKEN=y'] }] },
      { x: `A=b\nSECRET_KEY=${oneLine(s)}\n`, y: s },
      [fromConfig],
    ),
  'a merge patch to a Secret': (s) =>
    tree({ patches: [{ path: 'p.yaml' }] }, { 'p.yaml': [secretOf({ data: { A: base64(s) } })] }, withSecret),
  'an inline merge patch': (s) =>
    tree({ patchesStrategicMerge: [yaml(secretOf({ stringData: { B: s } }))] }, {}, withSecret),
  'a merge patch whose target says Secret': (s) =>
    tree(
      { patches: [{ path: 'p.yaml', target: { kind: 'Secret' } }] },
      { 'p.yaml': [object('Any', 'any', { data: { A: base64(s) } })] },
      withSecret,
    ),
  'a JSON patch to a Secret': (s) =>
    tree(
      { patchesJson6902: [{ path: 'p.yaml', target: { version: 'v1', kind: 'Secret', name: 'db' } }] },
      { 'p.yaml': [[{ op: 'replace', path: '/data/A', value: base64(s) }]] },
      withSecret,
    ),
  'an inline JSON patch': (s) =>
    tree(
      { patches: [{ target: { name: 'db' }, patch: yaml([{ op: 'add', path: '/stringData', value: { B: s } }]) }] },
      {},
      withSecret,
    ),
  'a JSON patch by index': (s) =>
    tree(
      {
        patches: [
          {
            target: { kind: 'Pod' },
            patch: JSON.stringify([{ op: 'replace', path: '/spec/containers/0/env/0/value', value: s }]),
          },
        ],
      },
      {},
      [named('x')],
    ),
  'a replacement from a Secret': (s) =>
    tree(
      {
        replacements: [
          {
            source: { kind: 'Secret', name: 'db', fieldPath: 'stringData.A' },
            targets: [{ select: { kind: 'Pod' }, fieldPaths: ['spec.containers.0.env.0.value'] }],
          },
        ],
      },
      {},
      [pod({ env: [{ name: 'PLAIN', value: 'x' }] }), secretOf({ stringData: { A: s } })],
    ),
  'a var from a Secret': (s) =>
    tree(
      {
        vars: [
          {
            name: 'V',
            objref: { apiVersion: 'v1', kind: 'Secret', name: 'db' },
            fieldref: { fieldpath: 'stringData.A' },
          },
        ],
      },
      {},
      [pod({ args: ['-x=$(V)'], env: [{ name: 'PLAIN', value: 'x$(V)' }] }), secretOf({ stringData: { A: s } })],
    ),
  buildEnv: (s) => ({
    ...tree({ configMapGenerator: [{ name: 'db', envs: ['x'] }] }, { x: 'A\n' }, [fromConfig]),
    settings: { kustomize: '4.5.7', buildEnv: { A: s } },
  }),
  'buildEnv in a comparison': (s) => ({
    ...manifests(pod({})),
    view: { compare: { left: {}, right: { settings: { buildEnv: { A: s } } } } },
  }),
  'a stray env file': (s) => ({ files: { 'app.yaml': [pod({})], '.env': `export API_KEY=${oneLine(s)}\n` } }),
  'a Dockerfile': (s) =>
    withImage(
      'Dockerfile',
      `FROM x\nARG NPM_TOKEN=${oneWord(s)}\nENV COPY=$NPM_TOKEN \\\n  DB_PASSWORD=${JSON.stringify(oneLine(s))} B=c\nENV API_KEY ${oneLine(s)}\n`,
    ),
  'an image config': (s) =>
    withImage(
      'image.json',
      JSON.stringify(
        [{ Config: { Env: [`DB_PASSWORD=${s}`] }, history: [{ created_by: `ENV DB_PASSWORD=${oneWord(s)}` }] }],
        null,
        2,
      ),
    ),
  'a postgres clone': (s) =>
    manifests({
      apiVersion: 'acid.zalan.do/v1',
      kind: 'postgresql',
      metadata: { name: 'acid-db' },
      spec: {
        teamId: 'acid',
        numberOfInstances: 1,
        postgresql: { version: '16' },
        volume: { size: '1Gi' },
        clone: { cluster: 'old', timestamp: '2024-01-01T00:00:00+00:00', s3_secret_access_key: s },
      },
    }),
};

/** These are secret only by where the value goes, which a broken document no longer shows. */
export const TRACED_PLANTS = {
  'a ConfigMap key read into a secret name': (s) =>
    manifests(
      object('ConfigMap', 'db', { data: { a: s } }),
      pod({ env: [{ name: 'DB_PASSWORD', valueFrom: { configMapKeyRef: { name: 'db', key: 'a' } } }] }),
    ),
  'a prefix that makes a secret name': (s) =>
    manifests(
      object('ConfigMap', 'db', { data: { A: s } }),
      pod({ envFrom: [{ prefix: 'PASSWORD_', configMapRef: { name: 'db' } }] }),
    ),
  'a generated file read into a secret name': (s) =>
    tree({ configMapGenerator: [{ name: 'db', files: ['a'] }] }, { a: s }, [
      pod({ env: [{ name: 'DB_PASSWORD', valueFrom: { configMapKeyRef: { name: 'db', key: 'a' } } }] }),
    ]),
  'a replacement into a secret name': (s) =>
    tree(
      {
        configMapGenerator: [{ name: 'db', literals: [`a=${s}`] }],
        replacements: [
          {
            source: { kind: 'ConfigMap', name: 'db', fieldPath: 'data.a' },
            targets: [{ select: { kind: 'Pod' }, fieldPaths: ['spec.containers.0.env.0.value'] }],
          },
        ],
      },
      {},
      [named('x')],
    ),
  'a replacement into a Secret': (s) =>
    tree(
      {
        replacements: [
          {
            source: { kind: 'ConfigMap', name: 'c', fieldPath: 'data.a' },
            targets: [{ select: { kind: 'Secret' }, fieldPaths: ['stringData.A'] }],
          },
        ],
      },
      {},
      [fromSecret, secretOf({ stringData: { A: 'x' } }), object('ConfigMap', 'c', { data: { a: s } })],
    ),
};

/** A secret is these words with something awkward between them. Having no digits, they do not look like secrets. */
export const WORDS = ['zqxjw', 'vkqzx', 'jxwqk'];

const JOINTS = [
  '',
  ' ',
  '\n',
  '\n\n',
  ' #',
  ': ',
  '"',
  "'",
  '=',
  '$',
  '$$',
  '${',
  '\\',
  '@',
  '/',
  ', ',
  ';',
  '&',
  'é',
  '}',
  ']',
  ' - ',
  '\t',
];
const joint = fc.constantFrom(...JOINTS);
export const secrets = fc
  .tuple(fc.constantFrom('', '"', '{', '-', '#', '*', '$', ' '), joint, joint, fc.constantFrom('', '\n', '=', '"', ' '))
  .map(([start, a, b, end]) => start + WORDS[0] + a + WORDS[1] + b + WORDS[2] + end);

const styled =
  (type, options = {}) =>
  (data) => {
    const document = new Document(data, { aliasDuplicateObjects: false });
    visit(document, {
      Scalar(key, node) {
        if (key !== 'key' && typeof node.value === 'string' && holdsPlant(node.value)) node.type = type;
      },
    });
    const text = document.toString(options);
    // The yaml package cannot write every text in every style.
    return JSON.stringify(parseAllDocuments(text)[0].toJS()) === JSON.stringify(data) ? text : yaml(data);
  };
const narrow = { lineWidth: 12, minContentWidth: 6 };

export const STYLES = {
  plain: yaml,
  unindented: styled('PLAIN', { indentSeq: false }),
  'plain over lines': styled('PLAIN', narrow),
  single: styled('QUOTE_SINGLE'),
  double: styled('QUOTE_DOUBLE', { lineWidth: 0 }),
  'double over lines': styled('QUOTE_DOUBLE', narrow),
  literal: styled('BLOCK_LITERAL'),
  folded: styled('BLOCK_FOLDED', narrow),
  flow: styled('QUOTE_DOUBLE', { collectionStyle: 'flow' }),
  json: (data) => `${JSON.stringify(data, null, 2)}\n`,
  'compact json': (data) => `${JSON.stringify(data)}\n`,
};

export const SAVINGS = {
  lf: (text) => text,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  bom: (text) => `\uFEFF${text}`,
};

export function write(plant, style = 'plain', saving = 'lf') {
  const joined = (documents) => documents.map(STYLES[style]).join('---\n');
  const text = (file) =>
    typeof file === 'string' ? file : (/json|flow/.test(style) && file.length > 1 ? '---\n' : '') + joined(file);
  return {
    ...plant,
    files: Object.fromEntries(Object.entries(plant.files).map(([path, file]) => [path, SAVINGS[saving](text(file))])),
  };
}

/** One scenario with every plant in a folder of its own. */
export function allPlants(seed) {
  const plants = Object.values(PLANTS);
  const samples = fc.sample(secrets, { seed, numRuns: plants.length });
  const files = plants.flatMap((plant, index) =>
    Object.entries(write(plant(samples[index])).files).map(([path, text]) => [`${index}/${path}`, text]),
  );
  return { files: Object.fromEntries(files), settings: { buildEnv: { A: samples[0] } } };
}

/** Whether a text holds a word of the secret, as it is or in base64 at any alignment. */
export function holdsPlant(written, depth = 2) {
  // In double quotes, YAML may break a line anywhere with a backslash.
  const text = written.replace(/\\(?:\r?\n|\\(?:\\r)?\\n) */g, '');
  if (WORDS.some((word) => text.includes(word))) return true;
  const runs = depth === 0 ? [] : (text.match(/[A-Za-z0-9+/]{7,}/g) ?? []);
  return runs.some((run) =>
    [0, 1, 2, 3].some((skip) => holdsPlant(Buffer.from(run.slice(skip), 'base64').toString('latin1'), depth - 1)),
  );
}
