import type { Scenario } from '../../engine/scenario.ts';
import { redact } from '../../scenario/redact.ts';
import type { TaskContext } from '../worker/protocol.ts';

/** Takes its scenario as an argument, since the reader may have moved on to another by now. */
export const withoutSecrets = (_: TaskContext, scenario: Scenario): Scenario => redact(scenario).scenario;
