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
          image: shop/api:1
          args: ["--db=$(DB_URL)"]
          envFrom:
            - configMapRef:
                name: app-config
            - secretRef:
                name: app-secret
          env:
            - name: WORKERS
              value: "2"
            - name: DB_URL
              value: postgres://$(DB_HOST)/shop
            - name: DEBUG_TOOLS
              value: "1"
            - name: NS
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
