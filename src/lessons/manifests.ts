// The parts of the lessons' files that teach nothing.

export const documents = (...objects: readonly string[]): string => objects.join('---\n');

/** The Deployment `api`. Each line of `container` follows a line break, and its top level is indented by eight. */
export const deployment = (container: string): string => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  selector:
    matchLabels: { app: api }
  template:
    metadata:
      labels: { app: api }
    spec:
      containers:
        - name: app
          image: example.com/api:1.4${container.replaceAll('\n', '\n  ')}
`;

/** The id of that Deployment's container. */
export const APP = 'default/Deployment/api/app';

export const READS_SETTINGS = deployment(`
        envFrom:
          - configMapRef:
              name: settings`);

export const configMap = (name: string, ...lines: readonly string[]): string => `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${name}
data:
  ${lines.join('\n  ')}
`;

export const service = (name: string, port: number, clusterIp: string): string => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  clusterIP: ${clusterIp}
  ports:
    - port: ${port}
`;
