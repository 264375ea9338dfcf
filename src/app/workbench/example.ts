import type { Files, Scenario } from '../../engine/scenario.ts';
import { textOf } from '../state/files.ts';

const APP = `apiVersion: apps/v1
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
          image: shop/api:2.4
          args: ["--listen=$(POD_IP):8080"]
          envFrom:
            - configMapRef: { name: defaults }
            - secretRef: { name: database }
          env:
            - name: LOG_LEVEL
              value: debug
            - name: CACHE_URL
              value: redis://$(CACHE_HOST):$(REDIS_PORT)
            - name: CACHE_HOST
              value: redis
            - name: POD_IP
              valueFrom:
                fieldRef: { fieldPath: status.podIP }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: defaults
data:
  LOG_LEVEL: info
  REDIS_PORT: "6379"
  DB_HOST: localhost
---
apiVersion: v1
kind: Secret
metadata:
  name: database
stringData:
  DB_HOST: db.internal
  DB_PASSWORD: correct-horse
---
apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  ports:
    - port: 6379
`;

/** What a first visit shows. It has one file and no settings, so nothing of it outlives a paste. */
export const EXAMPLE: Scenario = { files: { 'app.yaml': APP }, view: { row: 'LOG_LEVEL' } };

const fixed = new WeakSet<Files>();

const EXAMPLE_LINES = new Set(APP.split('\n'));
/** With more lines than this written or removed, the text is the reader's own. */
const MOST_TRIED = 4;

const documentsIn = (text: string): number => text.split(/^---/m).length;

/** Whether the files are the example with a few lines tried out. Another document begun in it is more than that. */
function isNearExample(files: Files): boolean {
  const text = textOf(files, 'app.yaml') ?? '';
  if (Math.abs(text.length - APP.length) > APP.length / 4 || Object.keys(files).length > 1) return false;
  const lines = new Set(text.split('\n'));
  const written = [...lines].filter((line) => !EXAMPLE_LINES.has(line)).length;
  const removed = [...EXAMPLE_LINES].filter((line) => !lines.has(line)).length;
  return Math.max(written, removed) <= MOST_TRIED && documentsIn(text) <= documentsIn(APP);
}

/** True also after fixes and a little typing. The reader's own manifests must not get the example's Service. */
export const isExample = (files: Files): boolean => fixed.has(files) || isNearExample(files);

export function noteFix(before: Files, after: Files): void {
  if (isExample(before)) fixed.add(after);
}
