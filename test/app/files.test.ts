import { describe, expect, it } from 'vitest';
import { readSources } from '../../src/app/files/read-files.ts';
import { treeLines } from '../../src/app/files/tree.ts';
import { LIMITS } from '../../src/engine/limits.ts';
import { defaultEngine } from '../../src/engine/resolve.ts';
import { tgzOf } from '../support/archives.ts';

const POD = 'apiVersion: v1\nkind: Pod\n';
const CHART = 'apiVersion: v2\nname: shop\nversion: 1.0.0\n';

const inFolder = (files) =>
  Object.entries(files).map(([path, content]) =>
    Object.assign(new File([content], path.split('/').at(-1)), { webkitRelativePath: `top/${path}` }),
  );

const read = (sources) =>
  readSources(sources, { listInputs: async (files) => defaultEngine.listInputs({ files }), onProgress() {} });

describe('a folder', () => {
  it('gives its manifests, its Dockerfiles and what its builds name, and sets its other text aside', async () => {
    const opened = await read(
      inFolder({
        'prod/kustomization.yaml':
          'patches:\n- path: ./ops.json\nconfigMapGenerator:\n- name: a\n  envs: [../shared/.env]\n  files:\n  - conf=my nginx.conf # proxy\n',
        'prod/ops.json': '[]',
        'prod/my nginx.conf': 'server {}',
        'prod/.env': 'UNUSED=1',
        'shared/.env': 'A=1',
        'pod.json': '{"apiVersion": "v1", "kind": "Pod"}',
        Dockerfile: 'FROM scratch',
        'package.json': '{}',
        'node_modules/x/pod.yaml': POD,
        '.git/pod.yaml': POD,
      }),
    );
    expect(Object.keys(opened.files)).toEqual([
      'Dockerfile',
      'pod.json',
      'prod/kustomization.yaml',
      'prod/my nginx.conf',
      'prod/ops.json',
      'shared/.env',
    ]);
    expect(opened.spare).toEqual({ 'package.json': '{}', 'prod/.env': 'UNUSED=1' });
    expect(opened).toMatchObject({ folder: 'top', skipped: [] });
  });

  it('gives the files of a folder that is deployed and holds no manifest, but for private ones', async () => {
    const application = (name) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: ${name} }
spec: { source: { repoURL: "https://git.example/top", path: ${name} }, destination: { name: in-cluster } }
`;
    const opened = await read(
      inFolder({
        'apps/all.yaml': ['api', 'site'].map(application).join('---\n'),
        'api/pod.yaml': POD,
        'site/main.jsonnet': '{}',
        'site/.env': 'A=1',
        'site/local.env': 'A=1',
      }),
    );
    expect(Object.keys(opened.files)).toEqual(['api/pod.yaml', 'apps/all.yaml', 'site/main.jsonnet']);
  });

  it('reads UTF-16, and names each file that it skips', async () => {
    const opened = await read(
      inFolder({
        'a.yaml': Buffer.from(`\uFEFF${POD}`, 'utf16le'),
        'logo.png': Buffer.from([137, 0]),
        'old/a.tgz': await tgzOf({ 'a/Chart.yaml': CHART }),
        'server.log': 'x'.repeat(2 ** 20 + 1),
        'shop.tgz': 'Not found',
      }),
    );
    expect(opened.files).toEqual({ 'a.yaml': `\uFEFF${POD}` });
    expect(opened.skipped.map(({ path, reason }) => `${path}: ${reason}`)).toEqual([
      'old/a.tgz: an archive: open it by itself',
      'server.log: over 1 MB',
      'shop.tgz: it is cut off, damaged, or not a gzipped tar archive',
      'logo.png: binary',
    ]);
  });

  it('keeps its name where it is a chart, whose packaged dependencies are unpacked', async () => {
    const opened = await read(
      inFolder({ 'Chart.yaml': CHART, 'charts/db-2.0.0.tgz': await tgzOf({ 'db/Chart.yaml': 'name: db' }) }),
    );
    expect(opened.files).toEqual({ 'top/Chart.yaml': CHART, 'top/charts/db-2.0.0/Chart.yaml': 'name: db' });
  });

  it('is refused where it holds nothing of use, or too many files', async () => {
    await expect(read(inFolder({ 'notes.txt': 'x' }))).rejects.toThrow('holds no manifest');
    const many = Object.fromEntries(Array.from({ length: LIMITS.files + 1 }, (_, index) => [`${index}.yaml`, POD]));
    await expect(read(inFolder(many))).rejects.toThrow('20,000 files');
  });
});

it('a single file is kept as it is, whatever its name', async () => {
  const text = '\uFEFFA=é\r\n';
  expect((await read([new File([text], '__proto__')])).files).toEqual({ ['__proto__']: text });
});

it('the tree puts folders first, joins a chain of them, and hides what a closed one holds', () => {
  const lines = treeLines(
    ['a.yaml', 'k8s/overlays/prod/k.yaml', 'k8s/overlays/dev/k.yaml'],
    (folder) => !folder.endsWith('dev/'),
  );
  expect(lines.map(({ name, depth }) => ' '.repeat(depth) + name)).toEqual([
    'k8s/overlays',
    ' dev',
    ' prod',
    '  k.yaml',
    'a.yaml',
  ]);
});
