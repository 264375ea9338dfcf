import type { Build } from '../../report.ts';
import type { Builder } from '../builder.ts';
import { readPlainFiles } from './read-files.ts';

export const ALL_FILES: Build = { id: '.', builder: 'plain', folder: '.', settings: {} };

/** `kubectl apply -f`, for files among which no other builder finds anything. */
export const builder: Builder = {
  id: 'plain',
  rank: 0,
  programs: [],
  isNeededFor: () => true,
  find: () => [],
  chosen: () => undefined,
  inputs: (_, { files }) => Array.from(files.files.keys(), (path) => ({ path, role: 'manifest' })),
  owns: () => () => false,
  build: (_, context) => ({
    ...readPlainFiles([...context.files.files.values()], context, false),
    caveats: [],
    failed: false,
    systems: [],
  }),
};
