import type { Files, Scenario } from '../../engine/scenario.ts';
import { sameFiles } from '../state/files.ts';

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

/** True also after fixes. They add nothing of the reader's, whose manifests must not get the example's Service. */
export const isExample = (files: Files): boolean => fixed.has(files) || sameFiles(EXAMPLE.files, files);

export function noteFix(before: Files, after: Files): void {
  if (isExample(before)) fixed.add(after);
}
