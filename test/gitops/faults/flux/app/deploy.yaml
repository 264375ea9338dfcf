apiVersion: apps/v1
kind: Deployment
metadata: { name: api }
spec:
  selector: { matchLabels: { a: b } }
  template:
    metadata: { labels: { a: b } }
    spec:
      containers:
        - name: app
          image: x
          env:
            - { name: DOMAIN, value: "api.${CLUSTER_DOMAIN}" }
            - { name: LOG_LEVEL, value: info }
            - { name: NS, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
