import { joinPath } from '../../model/paths.ts';
import type { Build } from '../../report.ts';
import type { Builder } from '../builder.ts';
import { detection } from './detect.ts';
import { layoutOf } from './layout.ts';
import { readPlainFiles } from './read-files.ts';

/** The build of files that make one deployment, and among which no other builder finds anything. */
export const ALL_FILES: Build = { id: '.', builder: detection.id, folder: '.', settings: {} };

/** `kubectl apply -f`. */
export const builder: Builder = {
  ...detection,
  programs: [],
  find: (context) => layoutOf(context).builds,
  chosen(context) {
    const root = context.settings.kustomizeRoot;
    return root === undefined ? undefined : layoutOf(context).named(joinPath('', root));
  },
  inputs: (build, context) =>
    layoutOf(context)
      .filesOf(build)
      .map(({ name }) => ({ path: joinPath('', name), role: 'manifest' })),
  allInputs: () => [],
  owns: () => () => false,
  build: (build, context) => ({
    ...readPlainFiles(layoutOf(context).filesOf(build), context, build.id !== ALL_FILES.id),
    caveats: [],
    failed: false,
    systems: [],
  }),
};
