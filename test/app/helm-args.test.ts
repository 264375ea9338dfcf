import { expect, it } from 'vitest';
import { withChart, withValuesFiles } from '../../src/app/environment/helm/edit-args.ts';
import { fitted } from '../../src/app/environment/helm/fit-paths.ts';

const words = (line) => line.split(' ');

it('values files are rewritten in one place, however they were spelt', () => {
  const args = words('web shop --values=a.yaml,b.yaml --set x=1 -fc.yaml -f d.yaml');
  expect(withValuesFiles(args, ['d.yaml', 'a,b.yaml'])).toEqual(words('web shop -f d.yaml -f "a,b.yaml" --set x=1'));
  expect(withValuesFiles(args, [])).toEqual(words('web shop --set x=1'));
});

it('another chart drops where the old one came from', () => {
  expect(withChart(words('web shop --repo https://charts.example --version=1 -n a'), 'x')).toEqual(words('web x -n a'));
});

it.each([
  ['web ./charts/shop -f deploy/prod.yaml', 'web shop-1.0.0 -f prod.yaml'],
  ['web dist/shop-1.0.0.tgz -f eu/values.yaml', 'web shop-1.0.0 -f envs/eu/values.yaml'],
  ['web . --set-file conf=../app.conf', 'web shop-1.0.0 --set-file conf=conf/app.conf'],
  ['web acme/other -f values.yaml -f gone.yaml', 'web acme/other -f values.yaml -f gone.yaml'],
])('the paths of "%s" are pointed at the one file that fits', (given, wanted) => {
  const files = { 'shop-1.0.0/Chart.yaml': 'name: shop', 'shop-1.0.0/values.yaml': '', 'prod.yaml': '' };
  const spare = { 'envs/eu/values.yaml': '', 'envs/us/values.yaml': '', 'conf/app.conf': '' };
  expect(fitted(words(given), files, spare)).toEqual(words(wanted));
});
