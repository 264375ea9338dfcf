import { BUILDERS } from './builders/index.ts';
import { Engine } from './pipeline/engine.ts';
import type { Report } from './report.ts';
import type { Scenario } from './scenario.ts';

/** An engine with caches of its own, which go when it does. */
export const createEngine = (): Engine => new Engine(BUILDERS);

/** The one behind `resolve`. */
export const defaultEngine = createEngine();

/** Works out every container's environment. It is pure, and bad input gives findings, not exceptions. */
export const resolve = (scenario: Scenario): Report => defaultEngine.resolve(scenario);
