import type { Builder } from './builder.ts';
import { builder as gitops } from './gitops/index.ts';
import { builder as helm } from './helm/index.ts';
import { builder as kustomize } from './kustomize/index.ts';
import { builder as plain } from './plain/index.ts';

/** Every builder. The site has `app/worker/builders.ts` in place of this file, and loads each when it is needed. */
export const BUILDERS: readonly Builder[] = [plain, helm, kustomize, gitops];
