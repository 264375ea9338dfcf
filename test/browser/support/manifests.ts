const indent = (text: string, columns: number): string => text.trim().replaceAll('\n', `\n${' '.repeat(columns)}`);

/** A Deployment with one container, `app`. `fields` are the container's, written from the left margin. */
export const deployment = (name: string, fields = ''): string => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  selector:
    matchLabels: { app: ${name} }
  template:
    metadata:
      labels: { app: ${name} }
    spec:
      containers:
        - name: app
          image: example/${name}:1
          ${indent(fields, 10)}
`;

export const configMap = (name: string, data: string): string => `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${name}
data:
  ${indent(data, 2)}
`;

export const service = (name: string, port = 80): string => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  ports:
    - port: ${port}
`;

export const stream = (...documents: string[]): string => documents.join('---\n');
