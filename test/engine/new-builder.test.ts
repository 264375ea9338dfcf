import { expect, test } from 'vitest';
import { BUILDERS } from '../../src/engine/builders/index.ts';
import { readPlainFiles } from '../../src/engine/builders/plain/read-files.ts';
import { baseName, folderOf, isWithin, joinPath } from '../../src/engine/model/paths.ts';
import { Engine } from '../../src/engine/pipeline/engine.ts';
import { diff } from '../../src/engine/query/diff/index.ts';
import { matters, mayMatter } from '../../src/intake/choose.ts';

const foldersOf = ({ files }) => [...files.files.keys()].filter((path) => baseName(path) === 'Bundle').map(folderOf);
const buildOf = (folder) => ({ id: folder, builder: 'bundle', folder, settings: { kustomizeRoot: folder } });
const listedIn = (folder, { files }) =>
  (files.files.get(`${folder}/Bundle`)?.text.split('\n') ?? []).map((path) => joinPath(folder, path));

/** A file named `Bundle` lists manifests, one to a line. */
const bundle = {
  id: 'bundle',
  rank: 25,
  markers: ['Bundle'],
  ownsSubfolders: true,
  wording: { command: 'bundle', heading: 'Bundles' },
  isNeededFor: (path) => baseName(path) === 'Bundle',
  programs: [],
  find: (context) => foldersOf(context).map(buildOf),
  chosen: (context) =>
    foldersOf(context)
      .map(buildOf)
      .find(({ id }) => id === context.settings.kustomizeRoot),
  inputs: ({ folder }, context) => [
    { path: `${folder}/Bundle`, role: 'config' },
    ...listedIn(folder, context).map((path) => ({ path, role: 'manifest' })),
  ],
  owns: (context) => (path) => foldersOf(context).some((folder) => isWithin(path, folder)),
  build({ folder }, context) {
    const files = listedIn(folder, context).flatMap((path) => context.files.files.get(path) ?? []);
    return { ...readPlainFiles(files, context, false), caveats: [], failed: false, systems: [] };
  },
};

const pod = (mode) => `apiVersion: v1
kind: Pod
metadata: {name: api}
spec: {containers: [{name: app, image: api, env: [{name: MODE, value: ${mode}}]}]}
`;
const files = {
  'eu/Bundle': 'api.yaml',
  'eu/api.yaml': pod('eu'),
  'eu/test/kustomization.yaml': 'resources: []\n',
  'us/Bundle': 'api.yaml',
  'us/api.yaml': pod('us'),
  'other/kustomization.yaml': 'resources: [api.yaml]\n',
  'other/api.yaml': pod('other'),
};
const engine = new Engine([...BUILDERS, bundle]);

test('a further builder’s builds are listed, chosen and compared, with no change to the engine', () => {
  expect(engine.listBuilds({ files }).map(({ id, builder }) => `${builder} ${id}`)).toEqual([
    'bundle eu',
    'bundle us',
    'kustomize other',
  ]);
  const [container] = engine.resolve({ files, settings: { kustomizeRoot: 'us' } }).containers;
  expect(container.env.find(({ name }) => name === 'MODE').winner).toMatchObject({ file: 'us/api.yaml', line: 4 });
  const found = diff({ files }, { files: { ...files, 'us/api.yaml': pod('west') } }, { engine });
  expect(found.changes).toMatchObject([{ build: 'us', name: 'MODE', causes: [{ file: 'us/api.yaml', line: 4 }] }]);
  expect(found.builds.skipped).toEqual(['eu', 'other']);
});

test('a folder is searched for a further builder’s markers', () => {
  expect([mayMatter('eu/Bundle', []), matters('eu/Bundle', 'api.yaml', [])]).toEqual([false, false]);
  expect([mayMatter('eu/Bundle', bundle.markers), matters('eu/Bundle', '', bundle.markers)]).toEqual([true, true]);
});
