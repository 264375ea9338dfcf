import { describe, expect, it } from 'vitest';
import { readSources } from '../../src/app/files/read-files.ts';
import { treeLines } from '../../src/app/files/tree.ts';
import { LIMITS } from '../../src/engine/limits.ts';

const POD = 'apiVersion: v1\nkind: Pod\n';

const inFolder = (files) =>
  Object.entries(files).map(([path, content]) =>
    Object.assign(new File([content], path.split('/').at(-1)), { webkitRelativePath: `top/${path}` }),
  );

const read = (sources) => readSources(sources, () => undefined);

describe('a folder', () => {
  it('gives its manifests, its Dockerfiles and what its kustomizations name, and nothing else', async () => {
    const opened = await read(
      inFolder({
        'prod/kustomization.yaml':
          'patches:\n- path: ./ops.json\nconfigMapGenerator:\n- envs: [../shared/.env]\n  files:\n  - conf=my nginx.conf # proxy\n',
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
    expect(opened).toMatchObject({ folder: 'top', skipped: 'skipped 2 unrelated files' });
  });

  it('names a wanted file that is not text', async () => {
    const opened = await read(inFolder({ 'a.yaml': POD, 'b.yaml': Buffer.from(POD, 'utf16le') }));
    expect(opened.skipped).toBe('skipped top/b.yaml (binary or UTF-16, not UTF-8)');
  });

  it('is refused where it holds nothing of use, or too many files', async () => {
    await expect(read(inFolder({ 'notes.txt': 'x' }))).rejects.toThrow('holds no manifest');
    const many = Object.fromEntries(Array.from({ length: LIMITS.files + 1 }, (_, index) => [`${index}.yaml`, POD]));
    await expect(read(inFolder(many))).rejects.toThrow('20,000 files');
  });
});

it('a single file is kept as it is, whatever its name', async () => {
  const text = '\uFEFFA=é\r\n';
  expect(await read([new File([text], '__proto__')])).toEqual({ files: { ['__proto__']: text }, skipped: '' });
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
