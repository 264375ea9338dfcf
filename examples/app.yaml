apiVersion: apps/v1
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
