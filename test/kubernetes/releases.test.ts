import { describe, expect, test } from 'vitest';
import { pinReleases } from '../../src/scenario/pin.ts';
import { pod, run, secret, service } from '../support/manifests.ts';

const withSpec = (fields, container = '') => pod(container).replace('spec:\n', `spec:\n  ${fields.join('\n  ')}\n`);

test('the default is the newest release, and with complete the newest recorded one', () => {
  const pinned = (settings) => pinReleases({ files: {}, settings }).settings.kubernetes;
  expect([pinned({}), pinned({ complete: true })]).toEqual(['1.37', '1.34']);
});

// The variables and the complaints below are those of 1.34.3 with the feature gates turned on.
describe('a Service whose name begins with a digit', () => {
  const files = [service('3scale', 80), pod('')];

  test.each([
    ['1.35.9', undefined, ['invalid-object']],
    ['1.36', '80', []],
    [undefined, '80', ['release-differs']],
  ])('in release %s', (kubernetes, port, warnings) => {
    const result = run(files, { kubernetes });
    expect([result.value('3SCALE_SERVICE_PORT'), result.warnings]).toEqual([port, warnings]);
  });

  test('still takes no dot', () => {
    expect(run([service('3.scale', 80)], { kubernetes: '1.36' }).warnings).toEqual(['invalid-object']);
  });
});

describe('hostnameOverride', () => {
  test.each([
    ['1.34', 'web', []],
    ['1.35', 'other.example', []],
    [undefined, 'other.example', ['release-differs']],
  ])('in release %s', (kubernetes, hostname, warnings) => {
    const result = run([withSpec(['hostnameOverride: other.example'])], { kubernetes });
    expect([result.value('HOSTNAME'), result.warnings]).toEqual([hostname, warnings]);
  });

  test('is not cut at 63 characters', () => {
    const name = `${'a'.repeat(40)}.${'b'.repeat(23)}`;
    expect(run([withSpec([`hostnameOverride: ${name}`])]).value('HOSTNAME')).toBe(name);
  });

  test.each([
    [['hostnameOverride: Not_Valid'], 'a lowercase RFC 1123 subdomain'],
    [['hostnameOverride: ""'], 'Invalid value: ""'],
    [['hostnameOverride: a.b', 'hostNetwork: true'], 'may not be specified when hostNetwork is true'],
    [['hostnameOverride: a.b', 'setHostnameAsFQDN: true'], 'may not be specified when setHostnameAsFQDN is true'],
    [[`hostnameOverride: ${'a'.repeat(40)}.${'b'.repeat(24)}`], 'Too long: may not be more than 64 bytes'],
  ])('is refused with %j', (fields, complaint) => {
    const { container, finding } = run([withSpec(fields)], { kubernetes: '1.35' });
    expect(container.status).toBe('rejected');
    expect(finding('invalid-object').realError).toContain(complaint);
  });
});

describe('bytes that are not UTF-8', () => {
  const statusIn = (files) => (kubernetes) => run(files, { kubernetes }).container.status;

  test('block a value only until a patch release of 1.34, 1.35 and 1.36', () => {
    const status = statusIn([secret('s', 'K: /w=='), pod('envFrom: [{secretRef: {name: s}}]')]);
    const blocking = ['1.34', '1.34.8', '1.35', '1.35.5', '1.36.0', '1.36.1'];
    const passing = ['1.33.9', '1.34.9', '1.34.10', '1.35.6', '1.36.2', '1.37', '1.40', undefined];
    expect([...blocking, ...passing].filter((release) => status(release) === 'blocked')).toEqual(blocking);
  });

  test('still block an argument', () => {
    expect(['1.33', '1.34.9', '1.37'].map(statusIn([pod('args: ["$é"]')]))).toEqual(['starts', 'blocked', 'blocked']);
  });
});

test('the fields and kinds of later releases are known from their release on', () => {
  const rulesIn = (text, releases) =>
    releases.map((kubernetes) => run([text], { kubernetes, complete: true }).warnings);
  const policy = 'apiVersion: admissionregistration.k8s.io/v1\nkind: MutatingAdmissionPolicy\nmetadata: {name: a}\n';
  expect(rulesIn(policy, ['1.35', '1.36'])).toEqual([['unknown-kind'], []]);
  expect(rulesIn(withSpec(['schedulingGroup: {podGroupName: a}']), ['1.35', '1.37'])).toEqual([['unknown-field'], []]);
  expect(rulesIn(withSpec(['workloadRef: {name: a}']), ['1.35', '1.36'])).toEqual([[], ['unknown-field']]);
});

test.each([
  [{ kubernetes: 'v1.41.2-eks-1' }, 'Kubernetes 1.41.2 is newer than 1.37'],
  [{ kustomize: '99.0' }, '99.0 is newer than'],
  [{ olm: '1.0.0' }, '1.0.0 is newer than'],
  [{ kubernetes: '1.37.9' }, undefined],
])('a release beyond the model is named: %j', (settings, words) => {
  expect(run([pod('')], settings).finding('release-not-modelled')?.summary).toEqual(
    words && expect.stringContaining(words),
  );
});
