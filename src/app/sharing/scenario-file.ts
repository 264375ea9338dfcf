import { LIMITS } from '../../engine/limits.ts';
import { startWork } from '../navigation/navigate.ts';
import { useVisit } from '../navigation/visit.ts';

/** JSON's escapes make a file longer than the texts in it. */
const LARGEST_FILE = 2 * LIMITS.inputSize;

async function open(json: string): Promise<void> {
  const { parseScenarioFile } = await import('../../scenario/file.ts');
  const opened = parseScenarioFile(json);
  if (opened.ok) startWork(opened.scenario);
  else useVisit.setState({ problem: opened.message });
}

/** Opens a dropped text if it is meant as a scenario file, sound or not, and says whether it was. */
export async function openIfScenario(text: string): Promise<boolean> {
  const isScenario =
    /^\s*\{\s*"(?:files|settings|view|redacted|version)"\s*:/.test(text) && /"files"\s*:\s*\{/.test(text);
  if (isScenario) await open(text);
  return isScenario;
}

export function pickScenarioFile(): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.json,application/json' });
  input.addEventListener('change', async () => {
    const file = input.files?.[0];
    if (!file) return;
    if (file.size > LARGEST_FILE)
      useVisit.setState({ problem: `${file.name} is past the input limit of ${LIMITS.inputSize / 2 ** 20} MiB.` });
    else await open(await file.text());
  });
  input.click();
}
