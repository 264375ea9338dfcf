import { describe, expect, test } from 'vitest';
import { configMap, run } from '../../support/manifests.ts';
import { env, fates, fromConfigMap, lineOf, object, valuesOf } from '../objects.ts';

const resource = (kind, spec, name = 'flow') => object('argoproj.io/v1alpha1', kind, name, { spec });
const container = (values = {}, fields = {}) => ({ image: 'x', env: env(values), ...fields });
const parameters = (values) => ({ parameters: Object.entries(values).map(([name, value]) => ({ name, value })) });
const workflow = (template, spec = {}, ...more) =>
  run([resource('Workflow', { entrypoint: 't', templates: [{ name: 't', ...template }], ...spec }), ...more]);

test('lists the containers of each kind of template', () => {
  const templates = [
    { name: 'a', container: container({}, { name: 'mine' }), sidecars: [{ name: 'db', image: 'x' }] },
    { name: 'b', script: container(), initContainers: [{ name: 'first', image: 'x' }] },
    { name: 'c', containerSet: { containers: [{ name: 'one', image: 'x' }] } },
    { name: 'd', steps: [[{ name: 'here', inline: { container: container() } }]] },
  ];
  const { report } = run([resource('CronWorkflow', { workflowSpec: { templates } })]);
  expect(report.containers.map((each) => `${each.variant}/${valuesOf(each).ARGO_CONTAINER_NAME}`).join(' ')).toBe(
    'a/main a/db b/first b/main c/one d.here/main',
  );
});

test('puts Argo’s entries after the template’s', () => {
  const result = workflow({ container: container({ ARGO_WORKFLOW_NAME: 'mine', WHERE: '$(ARGO_CONTAINER_NAME)' }) });
  expect(['ARGO_WORKFLOW_NAME', 'WHERE'].map(result.value)).toEqual(['flow', '$(ARGO_CONTAINER_NAME)']);
  expect(result.warnings).toEqual(['operator-overrides-env', 'forward-reference']);
  expect(result.container.caveats[0].message).toContain('workflow-controller-configmap');
});

describe('the layers', () => {
  const controller = (data) =>
    object('v1', 'ConfigMap', { name: 'workflow-controller-configmap', namespace: 'argo' }, { data });
  const MAIN = 'env: [{name: A, value: all}, {name: B, value: all}]\n';

  test.each([[{ mainContainer: MAIN }], [{ config: `mainContainer:\n  ${MAIN}` }]])(
    'stand in order with %j',
    (data) => {
      const result = workflow(
        {
          container: container({ A: 'own' }),
          podSpecPatch: 'containers:\n- name: main\n  env:\n  - {name: A, value: patch}\n',
        },
        { templateDefaults: { container: container({ A: 'default' }), script: container({ C: 'script' }) } },
        controller(data),
      );
      expect(['A', 'B', 'C'].map(result.value)).toEqual(['patch', 'all', undefined]);
      expect(fates(result.container, 'A').map((each) => each.split(' ')[0])).toEqual([
        'podSpecPatch',
        'env',
        'templateDefaults',
        'mainContainer',
      ]);
      expect(lineOf(result.files, result.row('A').winner)).toBe('- {name: A, value: patch}');
      expect(result.report.caveats).toEqual([]);
    },
  );

  test('make an invalid pod where a value meets a valueFrom', () => {
    const templateDefaults = { container: container({ A: { configMapKeyRef: { name: 'c', key: 'A' } } }) };
    const { container: made, report } = workflow({ container: container({ A: 'own' }) }, { templateDefaults });
    expect(made.status).toBe('rejected');
    expect(report.findings[0].realError).toContain('may not be specified when `value` is not empty');
  });

  test('let a patch empty a value, and replace envFrom', () => {
    const podSpecPatch = JSON.stringify({
      containers: [{ name: 'main', env: env({ A: '' }), envFrom: fromConfigMap('d') }],
    });
    const own = container({ A: 'own' }, { envFrom: fromConfigMap('c') });
    const { value } = workflow({ container: own }, { podSpecPatch }, configMap('c', 'C: c'), configMap('d', 'D: d'));
    expect(['A', 'C', 'D'].map(value)).toEqual(['', undefined, 'd']);
  });

  test.each([
    ['{{workflow.parameters.patch}}', true],
    ['containers: [{name: main, env: [{name: A, $patch: delete}]}]', true],
    ['containers: [{name: main, resources: {limits: {cpu: {{workflow.parameters.cpu}} }}}]', false],
  ])('leave the patch %s unapplied', (podSpecPatch, isCaveat) => {
    const { report } = workflow({ container: container({ A: 'own' }), podSpecPatch });
    expect(report.caveats.some(({ message }) => message.includes('podSpecPatch'))).toBe(isCaveat);
  });
});

describe('parameters', () => {
  const worker = {
    name: 'work',
    inputs: { parameters: [{ name: 'level', default: 'info' }] },
    container: container({ LEVEL: '{{inputs.parameters.level}}', TEXT: '{{ workflow.namespace }} {{item}} {{ .Go }}' }),
  };
  const calling = (...levels) => ({
    name: 'top',
    inputs: { parameters: [{ name: 'how' }] },
    dag: {
      tasks: levels.map((level, index) => ({
        name: `t${index}`,
        template: 'work',
        arguments: level && parameters({ level }),
      })),
    },
  });
  const spec = (...levels) => ({
    entrypoint: 'top',
    arguments: parameters({ how: 'debug' }),
    templates: [worker, calling(...levels)],
  });

  test('point at the argument, through the templates that hand it on', () => {
    const { row, value, files } = run([resource('Workflow', spec('{{inputs.parameters.how}}'))]);
    const { winner, shadowed } = row('LEVEL');
    expect([winner, ...shadowed].map((each) => lineOf(files, each))).toEqual(['value: debug', 'default: info']);
    expect(value('TEXT')).toEqual(['default ', { unknown: 'item of the run' }, ' {{ .Go }}']);
  });

  test.each([
    [[undefined], 'info'],
    [['a', 'a'], 'a'],
    [['a', undefined], [{ unknown: 'inputs.parameters.level of the run' }]],
    [['{{=sprig.trim("{}")}}'], [{ unknown: 'an expression' }]],
  ])('with the callers %j give %j', (levels, level) => {
    expect(run([resource('Workflow', spec(...levels))]).value('LEVEL')).toEqual(level);
  });

  test('of a WorkflowTemplate are in doubt, and those of a Workflow that uses it are not', () => {
    const { report } = run(
      [
        resource('ClusterWorkflowTemplate', spec('{{workflow.parameters.how}}'), 'shared'),
        resource('Workflow', {
          workflowTemplateRef: { name: 'shared', clusterScope: true },
          arguments: parameters({ how: 'trace' }),
        }),
      ],
      { complete: true },
    );
    expect(
      report.containers.map((each) => [each.namespace, valuesOf(each).LEVEL, each.caveats?.[0].variables]),
    ).toEqual([
      ['default', 'debug', ['LEVEL']],
      ['default', 'trace', undefined],
    ]);
  });

  test('end where a template calls itself', () => {
    const steps = [
      [{ name: 'again', template: 'work', arguments: parameters({ level: '{{inputs.parameters.level}}+' }) }],
    ];
    const { value } = run([resource('Workflow', { templates: [{ ...worker, steps }] })]);
    expect(value('LEVEL')).toEqual([{ unknown: 'inputs.parameters.level of the run' }, '+']);
  });
});

test('names a template that is not among the files', () => {
  const { report } = run([resource('Workflow', { workflowTemplateRef: { name: 'absent' } })]);
  expect(report.caveats).toMatchObject([{ message: expect.stringContaining('absent'), containers: [] }]);
});

test('lists each Workflow that has only a generateName, with a limit that only its run knows', () => {
  const own = container(
    { CPUS: { resourceFieldRef: { resource: 'limits.cpu' } } },
    { resources: { limits: { cpu: '{{item}}' } } },
  );
  const generated = (generateName) =>
    resource('Workflow', { templates: [{ name: 't', container: own }] }, { generateName });
  const { report, value } = run([generated('a-'), generated('b-')]);
  expect(report.containers.map((each) => each.workload)).toEqual(['a-', 'b-']);
  expect(value('CPUS')).toEqual([{ unknown: 'item of the run' }]);
});
