import { listSystems, type SystemInfo } from '../../engine/catalog.ts';

export const systems = (): SystemInfo[] => listSystems();
