# One resource of each operator, with every field that is read. The bad-input test spoils one value at a time.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: { name: db }
spec:
  env: [{ name: A, value: b }]
  envFrom: [{ secretRef: { name: db-app } }]
  bootstrap: { initdb: { database: shop, owner: shop } }
  enableSuperuserAccess: true
  plugins: [{ name: barman }]
  inheritedMetadata: { labels: { a: b } }
---
apiVersion: postgresql.cnpg.io/v1
kind: Pooler
metadata: { name: pool }
spec: { template: { spec: { containers: [{ name: pgbouncer, env: [{ name: NAMESPACE, value: b }] }] } } }
---
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata: { name: bus }
spec:
  kafka:
    rack: { topologyKey: zone }
    jmxOptions: { authentication: { type: password } }
    jvmOptions: { -Xmx: 1g, -XX: { UseG1GC: "true" }, javaSystemProperties: [{ name: a, value: b }] }
    template: { kafkaContainer: { env: [{ name: A, value: b }] }, initContainer: { env: [{ name: A, value: b }] } }
  entityOperator: { topicOperator: {}, userOperator: {} }
  maintenanceTimeWindows: ["* * 0-1 ? * SUN"]
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata: { name: nodes, labels: { strimzi.io/cluster: bus } }
spec: { roles: [broker], template: { kafkaContainer: { env: [{ name: B, value: b }] } } }
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaMirrorMaker2
metadata: { name: mirror }
spec:
  clusters: [{ alias: a }]
  externalConfiguration: { env: [{ name: A, valueFrom: { secretKeyRef: { name: db-app, key: uri } } }] }
---
apiVersion: tekton.dev/v1
kind: Task
metadata: { name: build }
spec:
  params: [{ name: p, default: x }]
  workspaces: [{ name: w, mountPath: /w }]
  stepTemplate: { env: [{ name: A, value: a }], envFrom: [{ configMapRef: { name: $(params.p) } }] }
  steps:
    - { name: s, env: [{ name: A, value: $(params.p) }], args: [$(workspaces.w.path)] }
    - { name: t, ref: { name: absent }, params: [{ name: q, value: r }] }
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: { name: ci }
spec:
  params: [{ name: o, value: { k: v } }]
  taskRunTemplate: { podTemplate: { env: [{ name: A, value: c }] } }
  pipelineSpec: { tasks: [{ name: t, taskRef: { name: build }, params: [{ name: p, value: $(params.o.k) }] }] }
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: { name: flow }
spec:
  entrypoint: top
  arguments: { parameters: [{ name: p, value: 1 }] }
  templateDefaults: { container: { env: [{ name: A, value: a }] } }
  podSpecPatch: '{"containers": [{"name": "main", "env": [{"name": "A", "value": "c"}]}]}'
  templates:
    - name: top
      steps:
        [[{ name: s, template: work, arguments: { parameters: [{ name: q, value: "{{workflow.parameters.p}}" }] } }]]
    - name: work
      inputs: { parameters: [{ name: q, default: d }] }
      container:
        resources: { limits: { cpu: "{{item}}" } }
        env:
          - { name: A, value: "{{inputs.parameters.q}}" }
          - { name: B, valueFrom: { secretKeyRef: { name: db-app, key: "{{item}}" } } }
          - { name: C, valueFrom: { resourceFieldRef: { resource: limits.cpu } } }
---
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: { name: otel }
spec:
  mode: sidecar
  args: { a: b }
  env: [{ name: A, value: b }]
  resources: { limits: { memory: 1Gi } }
  config: { service: { pipelines: { metrics: { receivers: [kubeletstats] } } } }
---
apiVersion: v1
kind: Pod
metadata:
  name: app
  labels: { admission.datadoghq.com/enabled: "true", tags.datadoghq.com/env: prod }
  annotations: { sidecar.opentelemetry.io/inject: "true" }
spec: { containers: [{ name: app, image: app }] }
