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
          env:
            - name: LOG_LEVEL
              value: {{ .Values.log.level | quote }}
