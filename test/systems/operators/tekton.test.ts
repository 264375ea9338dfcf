import { describe, expect, test } from 'vitest';
import { configMap, run } from '../../support/manifests.ts';
import { env, fates, fromConfigMap, lineOf, object, valuesOf } from '../objects.ts';

const resource = (kind, spec, name = 'build') => object('tekton.dev/v1', kind, name, { spec });
const step = (values = {}, fields = {}) => ({ name: 'run', image: 'x', script: 'true', env: env(values), ...fields });
const passing = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));
const defaults = (data) =>
  object('v1', 'ConfigMap', { name: 'config-defaults', namespace: 'tekton-pipelines' }, { data });
const key = (name, data = 'A') => ({ configMapKeyRef: { name, key: data } });

describe('the stepTemplate', () => {
  const merged = (base, own, fields = {}) =>
    run([
      resource('Task', {
        stepTemplate: { env: env(base), ...fields.base },
        steps: [step(own, fields.own)],
        sidecars: [step()],
      }),
      configMap('c', 'A: mapped'),
      configMap('d', 'D: other'),
    ]);

  test('gives way to the step, and does not reach a sidecar', () => {
    const { container, report, row, files, warnings } = merged({ A: 'base', B: 'base' }, { A: 'own' });
    expect(report.containers.map((each) => [each.container, valuesOf(each).A, valuesOf(each).B])).toEqual([
      ['step-run', 'own', 'base'],
      ['sidecar-run', undefined, undefined],
    ]);
    expect(fates(container, 'A')).toEqual(['env wins', 'stepTemplate shadowed']);
    expect([lineOf(files, row('B').winner), warnings]).toEqual(['value: base', []]);
  });

  test('comes after a new name of the step, and keeps its place before a name that it shares', () => {
    const { value, finding } = merged({ A: 'a', B: 'b' }, { NEW: '$(A)', B: '$(A)' });
    expect([value('NEW'), value('B')]).toEqual(['$(A)', 'a']);
    expect(finding('forward-reference').fixes).toBeUndefined();
  });

  test('is not emptied by the step', () => {
    const { value, warnings } = merged({ A: 'base' }, { A: '' });
    expect([value('A'), warnings]).toEqual(['base', ['operator-ignores-env']]);
  });

  test('loses to a step that has the other kind of source', () => {
    expect(merged({ A: 'base' }, { A: key('c') }).value('A')).toBe('mapped');
    const { value, container } = merged({ A: key('c') }, { A: 'own' });
    expect([value('A'), container.status]).toEqual(['own', 'starts']);
  });

  test('loses its whole envFrom to the step’s', () => {
    const base = { envFrom: fromConfigMap('c') };
    expect(merged({}, {}, { base }).value('A')).toBe('mapped');
    const { container, value, warnings } = merged({}, {}, { base, own: { envFrom: fromConfigMap('d') } });
    expect([value('D'), fates(container, 'A'), warnings]).toEqual([
      'other',
      ['envFrom ignored'],
      ['operator-ignores-env'],
    ]);
  });
});

describe('parameters', () => {
  const task = resource('Task', {
    params: [{ name: 'level', default: 'info' }, { name: 'map' }],
    workspaces: [{ name: 'src' }],
    steps: [
      step({ LEVEL: '$(params.level)', BOTH: "$(params['level']):$(workspaces.src.path)", A: key('$(params.map)') }),
    ],
  });

  test('have their defaults in a Task alone, as a caveat says', () => {
    const { container, report, warnings } = run([task], { complete: true });
    expect(valuesOf(container)).toMatchObject({
      LEVEL: 'info',
      BOTH: 'info:/workspace/src',
      A: [{ unknown: 'key A of ConfigMap (params.map of the run)' }],
    });
    expect(report.caveats.map(({ variables }) => variables)).toEqual([['LEVEL', 'BOTH']]);
    expect([container.status, warnings]).toEqual(['starts', []]);
  });

  test('point at the line of the run that passes them', () => {
    const taskRun = resource('TaskRun', { taskRef: { name: 'build' }, params: passing({ level: 'debug', map: 'c' }) });
    const { container, row, value, files } = run([taskRun, task, configMap('c', 'A: mapped')], { complete: true });
    const { winner, shadowed } = row('LEVEL');
    expect([winner, ...shadowed].map((each) => lineOf(files, each))).toEqual(['value: debug', 'default: info']);
    expect(row('BOTH').winner.inputs.map((each) => lineOf(files, each))).toEqual(['value: debug']);
    expect([value('A'), container.caveats]).toEqual(['mapped', undefined]);
  });

  test('flow from a PipelineRun through its Pipeline', () => {
    const tasks = [
      { name: 'named', taskRef: { name: 'build' }, params: passing({ level: 'very-$(params.how)' }) },
      { name: 'inline', taskSpec: { steps: [step({ LEVEL: '$(params.how)' })] } },
      { name: 'later', taskRef: { name: 'build' }, params: passing({ level: '$(tasks.named.results.x)' }) },
      { name: 'remote', taskRef: { resolver: 'git' } },
    ];
    const { report, finding } = run([
      resource('PipelineRun', { pipelineRef: { name: 'ci' }, params: passing({ how: 'loud' }) }),
      resource('Pipeline', { params: [{ name: 'how', default: 'quiet' }], tasks }, 'ci'),
      task,
    ]);
    expect(report.containers.slice(0, 4).map((each) => [each.kind, each.variant, valuesOf(each).LEVEL])).toEqual([
      ['PipelineRun', 'named', 'very-loud'],
      ['PipelineRun', 'inline', 'loud'],
      ['PipelineRun', 'later', [{ unknown: 'tasks.named.results.x of the run' }]],
      ['Pipeline', 'named', 'very-quiet'],
    ]);
    expect(finding('kind-not-modelled').message).toContain('not among the files');
  });

  test('must be declared by a Task', () => {
    const { container, warnings } = run([resource('Task', { steps: [step({ A: '$(params.typo)' })] })]);
    expect([container.status, warnings]).toEqual(['rejected', ['operator-refuses-env']]);
  });

  test('reach a StepAction, whose env a step may not add to', () => {
    const action = resource(
      'StepAction',
      { params: [{ name: 'p' }], image: 'x', env: env({ A: '$(params.p)' }) },
      'act',
    );
    const using = (fields) =>
      run([
        resource('Task', { steps: [{ name: 's', ref: { name: 'act' }, params: passing({ p: 'v' }), ...fields }] }),
        action,
      ]);
    expect([using({}).value('A'), using({ env: env({ B: 'b' }) }).container.status]).toEqual(['v', 'rejected']);
  });
});

describe('a podTemplate', () => {
  const taskRun = (values) =>
    resource('TaskRun', { taskSpec: { steps: [step({ A: 'step' })] }, podTemplate: { env: env(values) } });

  test('beats the step, and the default one', () => {
    const { container, warnings, report } = run([
      taskRun({ A: 'run', B: 'run' }),
      defaults({ 'default-pod-template': 'env:\n- {name: B, value: all}\n- {name: C, value: all}\n' }),
    ]);
    expect(valuesOf(container)).toMatchObject({ A: 'run', B: 'run', C: 'all' });
    expect(fates(container, 'A')).toEqual(['podTemplate wins', 'env shadowed']);
    expect([warnings, report.caveats]).toEqual([['operator-overrides-env'], []]);
  });

  test('is refused with a forbidden name', () => {
    const { container, finding } = run([taskRun({ HOME: '/' }), defaults({ 'default-forbidden-env': 'X, HOME' })]);
    expect([container.status, finding('operator-refuses-env').variable]).toEqual(['rejected', 'HOME']);
  });

  test('of the cluster is a caveat where it is not provided', () => {
    expect(run([taskRun({})]).container.caveats[0].message).toContain('config-defaults');
  });
});
