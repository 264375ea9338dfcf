import { describe, expect, test } from 'vitest';
import { resolve, valueText } from '../../src/index.ts';
import { applyTwist, LESSONS } from '../../src/lessons/index.ts';
import { EMPTY, NOT_SET } from '../../src/lessons/lesson.ts';

const lesson = (id) => LESSONS.find((each) => each.id === id);
const twisted = ({ scenario, twist }) => applyTwist(scenario, twist);

/** What the engine says of a subject, in the words of a lesson's choices. */
function answerOf(scenario, subject) {
  const report = resolve(scenario);
  const container = report.containers.find(({ id }) => id === scenario.view.container);
  expect(report.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(container.status).toBe('starts');
  const value = subject.variable
    ? container.env.find(({ name }) => name === subject.variable)?.value
    : subject.path.reduce(
        (node, step) => node[step],
        report.manifests.find(({ kind }) => kind === subject.kind),
      );
  return value === undefined ? NOT_SET : valueText(value) || EMPTY;
}

describe.each(LESSONS)('the lesson $id', (each) => {
  test('has the answer that it claims, among its choices', () => {
    expect(answerOf(each.scenario, each.subject)).toBe(each.answer);
    expect(each.choices).toContain(each.answer);
    expect(new Set(each.choices).size).toBe(each.choices.length);
  });

  test('has another answer after its twist', () => {
    expect(answerOf(twisted(each), each.subject)).toBe(each.twist.answer);
    expect(each.twist.answer).not.toBe(each.answer);
  });

  test('opens on a file and a row that exist', () => {
    const { files, view } = each.scenario;
    const { env, unset } = resolve(each.scenario).containers.find(({ id }) => id === view.container);
    expect(Object.keys(files)).toContain(view.file);
    expect([...env, ...unset].map(({ name }) => name)).toContain(view.row);
  });
});

test.each([
  ['envfrom-order', twisted, 'DEFAULT_REGION', 'us-east-1'],
  ['service-links', ({ scenario }) => scenario, 'REDIS_SERVICE_PORT', '6379'],
  ['overlays', twisted, 'LOG_LEVEL', 'warn'],
  ['vars-in-volumes', ({ scenario }) => scenario, 'FILE_SERVER', '10.96.0.20'],
  ['vcluster', ({ scenario }) => ({ ...scenario, settings: {} }), 'REDIS_PORT', '6379'],
  ['olm-envfrom', twisted, 'LOG_LEVEL', 'info'],
])('what the lesson %s says in passing is true too', (id, scenarioOf, variable, value) => {
  expect(answerOf(scenarioOf(lesson(id)), { variable })).toBe(value);
});

test('lessons keep their addresses', () => {
  const published = `env-and-envfrom envfrom-order service-links reference-order double-dollar optional-references
    duplicates downward-api overlays patch-order vars-in-volumes bare-keys vcluster postgres-clone olm-envfrom webhooks`;
  const ids = LESSONS.map(({ id }) => id);
  expect(ids).toEqual(expect.arrayContaining(published.split(/\s+/)));
  expect(new Set(ids).size).toBe(ids.length);
});

test('a twist keeps the reader’s other edits, and declines where its text is gone', () => {
  const { scenario, twist } = lesson('double-dollar');
  const withText = (text) => ({ ...scenario, files: { 'app.yaml': text } });
  expect(applyTwist(withText('# mine\nvalue: $$\n'), twist).files['app.yaml']).toBe('# mine\nvalue: $$$$\n');
  expect(applyTwist(withText('# mine\n'), twist)).toBeUndefined();
});
