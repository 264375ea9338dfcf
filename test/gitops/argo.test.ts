import { describe, expect, test } from 'vitest';
import {
  application,
  applicationSet,
  applicationSpec,
  chart,
  configMap,
  open,
  pod,
  URL_OF_FILES,
  yaml,
} from './repository.ts';

const syncing = (from, files, settings) => open({ 'argo/app.yaml': application('web', from), ...files }, settings);
const bare = (name, env, container) => pod(name, env, container, null);

describe('a plain folder', () => {
  const files = {
    'app/a.yaml': bare('a'),
    'app/b.json': JSON.stringify(bare('b')),
    'app/values.yml': 'replicas: 1\n',
    'app/skipped.yaml': `# +argocd:skip-file-rendering\n${yaml(bare('skipped'))}`,
    'app/deep/c.yaml': bare('c'),
    'app/main.jsonnet': '{}',
  };

  test('gives its own files, and names Jsonnet as a caveat', () => {
    const { statuses, problems, caveats } = syncing({ path: 'app' }, files);
    expect([Object.keys(statuses), problems, caveats]).toEqual([
      ['shop/a', 'shop/b'],
      [],
      expect.stringContaining('app/main.jsonnet'),
    ]);
  });

  test('is filtered by include and exclude', () => {
    const directory = { recurse: true, include: '{*.yaml,*.json}', exclude: '[ab].y*' };
    expect(Object.keys(syncing({ path: 'app', directory }, files).statuses)).toEqual(['shop/b', 'shop/c']);
  });

  test('fails at a broken manifest', () => {
    const { finding, statuses } = syncing({ path: 'app' }, { ...files, 'app/z.yaml': `${yaml(bare('z'))}x: [\n` });
    expect([finding('gitops-deploy-fails').file, statuses]).toEqual(['app/z.yaml', {}]);
  });
});

test('two tools are an error, an empty block is none, and a plugin is a caveat', () => {
  const files = { 'app/kustomization.yaml': { resources: ['a.yaml'] }, 'app/a.yaml': bare('a') };
  const kustomize = { namePrefix: 'x-' };
  expect(syncing({ path: 'app', kustomize, helm: { releaseName: 'r' } }, files).problems).toEqual([
    'gitops-deploy-fails',
  ]);
  expect(syncing({ path: 'app', kustomize, directory: { recurse: false } }, files).statuses).toEqual({
    'shop/x-a': 'starts',
  });
  const { statuses, caveats } = syncing({ path: 'app', plugin: { name: 'nix' } }, files);
  expect([statuses, caveats]).toEqual([{}, expect.stringContaining('plugin nix')]);
});

describe('Helm', () => {
  const rendering = (helm, files) => syncing({ path: 'charts/web', helm }, { ...chart(), ...files });
  const parameter = (name, value, forceString) => ({ name: `env.${name}`, value, forceString });

  test('forceString beats a later parameter, a file beats both, and null deletes', () => {
    const parameters = [
      parameter('A', 'forced', true),
      parameter('A', 'typed'),
      parameter('B', 'forced', true),
      parameter('LEVEL', 'null'),
    ];
    const { env, row, textAt } = rendering(
      { parameters, fileParameters: [{ name: 'env.B', path: '/b.txt' }] },
      { 'b.txt': 'file' },
    );
    expect(env()).toEqual({ A: 'forced', B: 'file' });
    expect([row('A').winner, ...row('A').shadowed].map(textAt)).toEqual([
      'argo/app.yaml: value: forced',
      'argo/app.yaml: value: typed',
    ]);
  });

  test('build variables expand in parameters, and not in values', () => {
    const parameters = [
      parameter('A', '$ARGOCD_APP_NAME.${ARGOCD_APP_NAMESPACE}'),
      parameter('B', 'pa$word'),
      parameter('C', 'pa$$word'),
      parameter('D', 'v-$ARGOCD_APP_REVISION'),
    ];
    const { env, report, textAt } = rendering({ parameters, values: 'env: {LEVEL: $ARGOCD_APP_NAME}' });
    expect(env()).toEqual({ A: 'web.shop', B: 'pa', C: 'pa$word', D: 'v-⟦?⟧', LEVEL: '$ARGOCD_APP_NAME' });
    expect(report.findings.filter(({ rule }) => rule === 'argo-dollar-expanded').map(textAt)).toEqual([
      'argo/app.yaml: value: pa$word',
    ]);
  });

  test('a glob gives its files in order, but for one that is named outright', () => {
    const files = Object.fromEntries(['a', 'b', 'c'].map((name) => [`stages/${name}.yaml`, { env: { LEVEL: name } }]));
    expect(rendering({ valueFiles: ['/stages/*.yaml'] }, files).env().LEVEL).toBe('c');
    expect(rendering({ valueFiles: ['/stages/c.yaml', '/**/?.yaml'] }, files).env().LEVEL).toBe('b');
  });

  test('helm.namespace reaches the chart, and the destination’s the objects', () => {
    const template = { 'charts/web/templates/pod.yaml': yaml(bare('web', { NS: 'is {{ .Release.Namespace }}' })) };
    const { env, statuses } = rendering({ namespace: 'other' }, template);
    expect([env(), statuses]).toEqual([{ NS: 'is other' }, { 'shop/web': 'starts' }]);
  });

  test('a remote chart takes its values from a source with ref', () => {
    const remote = {
      repoURL: 'registry.example.com/charts',
      chart: 'web',
      targetRevision: '1.0.0',
      helm: { valueFiles: ['$own/stages/prod.yaml'] },
    };
    const files = { 'stages/prod.yaml': { env: { LEVEL: 'warn' } } };
    const [{ pull, values }] = syncing([remote, { ref: 'own' }], files).report.gitops.releases;
    expect([pull.args, values[0].winner.file]).toEqual([
      ['pull', 'oci://registry.example.com/charts/web', '--version', '1.0.0'],
      'stages/prod.yaml',
    ]);
    expect(syncing([remote, { ref: 'own' }], { ...files, ...chart('vendor/web') }).env()).toEqual({ LEVEL: 'warn' });
  });
});

describe('kustomize', () => {
  const field = (name, fieldPath) => ({ name, valueFrom: { fieldRef: { fieldPath } } });

  test('images are set by name, and labels and annotations may hold build variables', () => {
    const env = [field('L', "metadata.labels['app']"), field('N', "metadata.annotations['note']")];
    const files = {
      'app/kustomization.yaml': {
        resources: ['a.yaml'],
        images: [{ name: 'web', newName: 'mirror/web', newTag: '2' }],
      },
      'app/a.yaml': bare('a', {}, { env }),
    };
    const kustomize = {
      images: ['web=*:$ARGOCD_APP_NAME'],
      commonLabels: { app: '$ARGOCD_APP_NAME' },
      commonAnnotations: { note: '$ARGOCD_APP_NAME' },
    };
    const plain = syncing({ path: 'app', kustomize }, files);
    expect([plain.container().image, plain.env()]).toEqual(['mirror/web:web', { L: 'web', N: '$ARGOCD_APP_NAME' }]);
    const more = syncing(
      { path: 'app', kustomize: { ...kustomize, images: ['web:3'], commonAnnotationsEnvsubst: true } },
      files,
    );
    expect([more.container().image, more.env().N]).toEqual(['web:3', 'web']);
  });

  test('the load restrictor holds unless argocd-cm lifts it, which is in doubt without that', () => {
    const files = { 'app/kustomization.yaml': { resources: ['../shared/a.yaml'] }, 'shared/a.yaml': bare('a') };
    const withOptions = (options) => ({
      ...files,
      'argo/cm.yaml': configMap('argocd-cm', { 'kustomize.buildOptions': options }, 'argocd'),
    });
    expect(syncing({ path: 'app' }, withOptions('--enable-helm')).problems).toEqual(['kustomize-build-failed']);
    expect(syncing({ path: 'app' }, withOptions('--load-restrictor LoadRestrictionsNone')).problems).toEqual([]);
    expect(syncing({ path: 'app' }, files).problems).toEqual(['argo-needs-build-options']);
  });
});

describe('an ApplicationSet', () => {
  const list = (...elements) => ({ list: { elements } });
  const generating = (generators, name, value, more, files) => {
    const spec = applicationSpec({ path: 'charts/web', helm: { parameters: [{ name: 'env.LEVEL', value }] } });
    const opened = open({ 'argo/set.yaml': applicationSet(generators, name, spec, more), ...chart(), ...files });
    return {
      ...opened,
      levels: Object.fromEntries(
        opened.report.containers.map(({ workload }) => [workload, opened.env(workload).LEVEL]),
      ),
    };
  };
  const go = { goTemplate: true };

  test('that is pasted alone is the only manifest, as it is where a chart renders it', () => {
    const spec = applicationSpec({ repoURL: 'https://example.com/other.git', path: 'web' });
    const { report } = open({ 'out.yaml': applicationSet([list({ n: 'a' })], '{{ n }}', spec) });
    expect(report.gitops.deployers.map(({ kind }) => kind)).toContain('Application');
    expect(report.manifests.map(({ kind }) => kind)).toEqual(['ApplicationSet']);
  });

  test('traces a parameter to its element, and leaves an unknown key as written', () => {
    const { levels, row, textAt, finding } = generating(
      [list({ n: 'a', values: { level: 'debug' } }, { n: 'b' })],
      '{{ n }}',
      'is-{{values.level}}',
    );
    expect(levels).toEqual({ a: 'is-debug', b: 'is-{{values.level}}' });
    expect(row('LEVEL', 'a').winner.inputs.map(textAt)).toContain('argo/set.yaml: level: debug');
    expect(finding('argo-missing-parameter').summary).toContain('values.level');
  });

  test('fails on a missing key on request, and on a nested element without Go templates', () => {
    const strict = { ...go, goTemplateOptions: ['missingkey=error'] };
    expect(generating([list({ n: 'a' })], '{{ .n }}', '{{ .level }}', strict).problems).toEqual([
      'gitops-deploy-fails',
    ]);
    expect(generating([list({ n: 'a', db: { host: 'h' } })], '{{ n }}', 'x').problems).toEqual(['gitops-deploy-fails']);
  });

  test('renders a matrix’s second generator with the first, which wins a shared key in Go mode alone', () => {
    const files = { 'stages/a/x.yaml': 'level: file\nid: 7\n', 'stages/b/y.json': '[{"level": "file", "id": 8}]' };
    const matrix = (path) => [
      {
        matrix: {
          generators: [
            list({ n: 'a', level: 'list' }, { n: 'b', level: 'list' }),
            { git: { repoURL: URL_OF_FILES, files: [{ path }] } },
          ],
        },
      },
    ];
    expect(
      generating(
        matrix('stages/{{ .n }}/*'),
        '{{ .n }}{{ .id }}',
        '{{ .level }}-{{ .path.filename | upper }}',
        go,
        files,
      ).levels,
    ).toEqual({ a7: 'list-X.YAML', b8: 'list-Y.JSON' });
    expect(
      generating(matrix('stages/{{ n }}/*'), '{{ n }}', 'x', {}, files).finding('gitops-deploy-fails').summary,
    ).toContain('level');
  });

  test('skips hidden folders, and gives a folder’s names', () => {
    const files = { 'teams/My_App/x.txt': '', 'teams/.hidden/x.txt': '' };
    const git = [
      {
        git: {
          repoURL: URL_OF_FILES,
          directories: [{ path: 'teams/*' }],
          values: { both: '{{path[0]}}+{{path.basename}}' },
        },
      },
    ];
    expect(generating(git, '{{path.basenameNormalized}}', '{{values.both}}', {}, files).levels).toEqual({
      'my-app': 'teams+My_App',
    });
  });

  test('prints the numbers of a file as Go does', () => {
    const parameters = ['small', 'large'].map((key) => ({
      name: `env.${key}`,
      value: `{{${key}}}`,
      forceString: true,
    }));
    const { env } = open({
      'argo/set.yaml': applicationSet(
        [{ git: { repoURL: URL_OF_FILES, files: [{ path: 'envs/*.json' }] } }],
        'app',
        applicationSpec({ path: 'charts/web', helm: { parameters } }),
      ),
      'envs/prod.json': '{"small": 999999, "large": 1000000}',
      ...chart(),
    });
    expect(env()).toMatchObject({ small: '999999', large: '1e+06' });
  });

  test('merges, selects and patches', () => {
    const merge = {
      mergeKeys: ['n'],
      generators: [
        list({ n: 'a', level: 'base' }, { n: 'b', level: 'base' }, { n: 'c' }),
        list({ n: 'b', level: 'over' }),
      ],
    };
    const selector = { matchExpressions: [{ key: 'level', operator: 'Exists' }] };
    const templatePatch = 'metadata:\n  name: {{ .n }}-patched\n';
    expect(generating([{ merge, selector }], '{{ .n }}', '{{ .level }}', { ...go, templatePatch }).levels).toEqual({
      'a-patched': 'base',
      'b-patched': 'over',
    });
  });

  test('may take the URL of the repository from its elements', () => {
    const spec = applicationSpec({ repoURL: '{{url}}', path: 'charts/web' });
    const set = applicationSet([list({ url: URL_OF_FILES })], 'web', spec);
    expect(open({ 'argo/set.yaml': set, ...chart() }).env()).toEqual({ LEVEL: 'chart' });
  });

  test('names a generator that needs a cluster, and keeps the others', () => {
    const { levels, caveats } = generating([{ clusters: {} }, list({ n: 'a' })], '{{ n }}', 'x');
    expect([levels, caveats]).toEqual([{ a: 'x' }, expect.stringContaining('clusters generator')]);
  });

  test('is refused where a matrix is past the limit', () => {
    const many = (key) => list(...Array.from({ length: 80 }, (_, index) => ({ [key]: `v${index}` })));
    expect(generating([{ matrix: { generators: [many('a'), many('b')] } }], '{{a}}{{b}}', 'x').problems).toEqual([
      'input-limit',
    ]);
  });
});
