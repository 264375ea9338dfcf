apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  selector:
    matchLabels: { app: app }
  template:
    metadata:
      labels:
        app: app
    spec:
      containers:
        - name: app
          image: example.org/app:1
          env:
            - name: TENANT
              value: blue
            - name: EXPORT_TAGS
              value: cluster=${CLUSTER},tenant=${TENANT}
