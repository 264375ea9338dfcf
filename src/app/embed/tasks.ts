import { encodeLink } from '../../scenario/link.ts';
import type { TaskContext } from '../worker/protocol.ts';

/** The fragment of the scenario as it is, with what the reader is looking at. */
export const link = ({ scenario, container }: TaskContext): string =>
  encodeLink({ ...scenario, view: { ...scenario.view, container: container?.id } });
