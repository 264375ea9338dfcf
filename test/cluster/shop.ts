/** The files that are applied to the cluster. */
export const SHOP = {
  'config.yaml': `apiVersion: v1
kind: ConfigMap
metadata: {name: api}
data:
  LOG_LEVEL: info
  DEBUG: "no"
  BANNER: "two\\n lines \\n"
`,
  'api.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
        - name: app
          image: example.com/api:1
          envFrom: [{configMapRef: {name: api}}, {secretRef: {name: db}}]
          env:
            - {name: MODE, value: blue}
            - {name: CACHE, value: "$(REDIS_SERVICE_HOST):6379"}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: billing, key: token}}}
`,
};

export const PASSWORD = 'hunter2hunter2';

export const SECRET = `apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {DB_PASSWORD: ${PASSWORD}}
`;

const role = (user, rules) => `apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: ${user}}
rules: ${JSON.stringify(rules.map((rule) => ({ apiGroups: ['', 'apps', 'batch'], ...rule })))}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: ${user}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ${user}}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: ${user}}]
`;

/** What the cluster holds beside the files. The pod is as a ReplicaSet would make it, after a webhook has added to it. */
const OTHERS = [
  SECRET,
  'apiVersion: v1\nkind: Secret\nmetadata: {name: billing}\nstringData: {token: correct-horse}\n',
  'apiVersion: v1\nkind: Service\nmetadata: {name: redis}\nspec: {clusterIP: 10.96.0.50, ports: [{port: 6379}]}\n',
  `apiVersion: v1
kind: Pod
metadata:
  name: api-5d9c7-x2x4z
  labels: {app: api, pod-template-hash: 5d9c7}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-5d9c7, uid: "1", controller: true}]
spec:
  containers:
    - name: app
      image: example.com/api:1
      envFrom: [{configMapRef: {name: api}}, {secretRef: {name: db}}]
      env:
        - {name: MODE, value: green}
        - {name: CACHE, value: "$(REDIS_SERVICE_HOST):6379"}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: billing, key: token}}}
        - {name: HOTFIX, value: "1"}
        - {name: AGENT_HOST, value: injected}
`,
  `apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: job, image: example.com/report:1, envFrom: [{configMapRef: {name: gone}}]}]
`,
  role('viewer', [
    { verbs: ['get', 'list'], resources: ['deployments', 'configmaps', 'pods', 'limitranges'] },
    { verbs: ['get'], resources: ['secrets'], resourceNames: ['billing'] },
  ]),
];

export const USERS = ['admin', 'viewer', 'stranger'];

/** Applies the files, and then lets the cluster drift from them. */
export function fill(kubectl) {
  kubectl('create namespace shop');
  kubectl('apply -f -', [...Object.values(SHOP), ...OTHERS].join('---\n'));
  kubectl('set env deploy/api MODE=green HOTFIX=1');
  const running = { name: 'app', state: { running: { startedAt: '2020-01-01T00:00:00Z' } } };
  const status = JSON.stringify({ status: { phase: 'Running', containerStatuses: [running] } });
  kubectl(`patch pod api-5d9c7-x2x4z --subresource=status --type=merge -p ${status}`);
}
