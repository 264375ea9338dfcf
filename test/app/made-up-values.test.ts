import { expect, it } from 'vitest';
import { LESSONS } from '../../src/lessons/index.ts';
import { madeUpValues } from '../../src/lessons/made-up-values.ts';
import { redact } from '../../src/scenario/redact.ts';

it('an edited lesson keeps its own values, and hides those that the reader typed', () => {
  const typed = 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: mine\nstringData:\n  PIN: open-sesame\n';
  const changed = LESSONS.filter(({ scenario }) => redact(scenario).scenario.redacted);
  expect(changed).not.toEqual([]);
  for (const { scenario } of changed) {
    expect(redact(scenario, { keep: madeUpValues(scenario) }).scenario).toEqual(scenario);
    const edited = { ...scenario, files: { ...scenario.files, 'mine.yaml': typed } };
    const kept = redact(edited, { keep: madeUpValues(edited) });
    expect(kept.scenario).toMatchObject({ files: scenario.files, redacted: true });
    expect(kept.scenario.files['mine.yaml']).not.toContain('sesame');
    expect(kept.lines.map(({ file }) => file)).toEqual(['mine.yaml']);
  }
});
