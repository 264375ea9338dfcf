// The site's build runs this file, so that a first visit has its table before the engine is downloaded.
import { WHOLE_TABLE } from '../state/table-query.ts';
import { EXAMPLE } from '../workbench/example.ts';
import type { Reply } from './protocol.ts';
import { Session } from './session.ts';

export const reply: Reply = new Session().update({
  ...EXAMPLE,
  files: Object.entries(EXAMPLE.files),
  query: WHOLE_TABLE,
  resolve: true,
  loaded: true,
});
