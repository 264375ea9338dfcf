apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: { app: worker }
  template:
    metadata:
      labels: { app: worker }
    spec:
      containers:
        - name: app
          image: shop/worker:1
          envFrom:
            - configMapRef:
                name: app-config
          env:
            - name: QUEUE
              value: jobs
