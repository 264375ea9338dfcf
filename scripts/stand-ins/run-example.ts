// The site's build runs this file. What it runs of the engine is in the first download.
import { EXAMPLE } from '../../src/app/workbench/example.ts';
import { buildersToLoad } from '../../src/app/worker/builders.ts';
import { Session } from '../../src/app/worker/session.ts';

const query = { filter: '', conflictsOnly: false, linksOpen: false, page: 0 };

buildersToLoad(EXAMPLE);
new Session().update({ ...EXAMPLE, files: Object.entries(EXAMPLE.files), query, resolve: true, loaded: true });
