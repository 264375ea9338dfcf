import { webhook } from '../webhook.ts';
import { annotation } from './annotation.ts';
import { mutate } from './mutate.ts';

export const eksIrsa = webhook({
  id: 'eks-irsa',
  title: 'EKS IRSA',
  column: 'EKS IRSA',
  about:
    'Adds the AWS role and region to env where the ServiceAccount has a role annotation, without looking at envFrom.',
  readFrom: 'amazon-eks-pod-identity-webhook 0.6.17',
  involved: (cluster) => cluster.list('ServiceAccount').some((account) => annotation(account, 'role-arn')),
  mutate,
});
