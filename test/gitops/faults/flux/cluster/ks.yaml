apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: api, namespace: flux-system }
spec:
  interval: 1h
  prune: true
  sourceRef: { kind: GitRepository, name: flux-system }
  path: ./app
  targetNamespace: shop
  postBuild: { substitute: { CLUSTER_DOMAIN: example.com } }
  patches:
    - patch: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: api}
        spec: {template: {spec: {containers: [{name: app, env: [{name: LOG_LEVEL, value: warn}]}]}}}
