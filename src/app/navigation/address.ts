import type { Scenario } from '../../engine/scenario.ts';
import type { Lesson } from '../../lessons/index.ts';

export const GALLERY = '#lessons';

export const lessonFragment = (id: string): string => `#lesson=${id}`;

/** The page's address without query or fragment: what a link begins with. */
export const appAddress = (): string => location.origin + location.pathname;

/** What a fragment stands for, or why it cannot be opened. */
export type Content =
  | { readonly ok: true; readonly scenario: Scenario; readonly lesson?: Lesson }
  | { readonly ok: false; readonly message: string };

/** The token of `whyenv open`, which serves its input beside the app so that the address holds no secret. */
export const handoverToken = (fragment: string): string | undefined => /^#open=([\w-]+)$/.exec(fragment)?.[1];

async function readHandover(token: string): Promise<Content> {
  const response = await fetch(`./open/${token}`, { cache: 'no-store' }).catch(() => undefined);
  if (!response?.ok) return { ok: false, message: 'That whyenv open has ended. Run it again.' };
  const { parseScenarioFile } = await import('../../scenario/file.ts');
  return parseScenarioFile(await response.text());
}

async function readLesson(id: string): Promise<Content> {
  const { LESSONS } = await import('../../lessons/index.ts');
  const lesson = LESSONS.find((each) => each.id === id);
  return lesson ? { ok: true, scenario: lesson.scenario, lesson } : { ok: false, message: 'There is no such lesson.' };
}

/** Reads a link, a lesson's address or a handover. It never throws. */
export async function readFragment(fragment: string): Promise<Content> {
  const token = handoverToken(fragment);
  const lessonId = /^#lesson=([\w-]*)/.exec(fragment)?.[1];
  try {
    if (token !== undefined) return await readHandover(token);
    if (lessonId !== undefined) return await readLesson(lessonId);
    return (await import('../../scenario/link.ts')).decodeLink(fragment);
  } catch {
    return { ok: false, message: 'A part of whyenv could not be loaded. Check your connection and reload.' };
  }
}
