import { beforeEach, expect, it } from 'vitest';
import { undoable, useWorkbench } from '../../src/app/state/workbench.ts';

const store = useWorkbench.getState;
const FILES = { 'a.yaml': 'port: 80\n' };
const FIX = { title: 'Quote', edits: [{ file: 'a.yaml', line: 1, column: 7, endLine: 1, endColumn: 9, text: '"80"' }] };

beforeEach(() => store().load({ files: FILES }));

it('undoing a fix keeps the settings that were chosen after it', () => {
  store().fix(FIX, FILES);
  expect(store().scenario.files['a.yaml']).toBe('port: "80"\n');
  store().setSettings({ namespace: 'shop' });
  store().undo();
  expect(store().scenario).toEqual({ files: FILES, settings: { namespace: 'shop' } });
});

it('a fix is not applied to text that has changed since', () => {
  store().setFile('a.yaml', '# note\nport: 80\n');
  store().fix(FIX, FILES);
  expect(store().scenario.files['a.yaml']).toBe('# note\nport: 80\n');
});

it('a change is not undone over later typing', () => {
  store().fix(FIX, FILES);
  store().setFile('a.yaml', 'port: "81"\n');
  expect(undoable(store())).toBeUndefined();
});

it('a renamed file keeps its place and its image', () => {
  store().load({ files: { Dockerfile: 'FROM scratch', ...FILES }, settings: { images: { api: 'Dockerfile' } } });
  store().renameFile('Dockerfile', 'api/Dockerfile');
  expect(Object.keys(store().scenario.files)).toEqual(['api/Dockerfile', 'a.yaml']);
  expect(store().scenario.settings.images).toEqual({ api: 'api/Dockerfile' });
});
