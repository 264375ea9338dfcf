export const ID = 'argo-workflows';
export const WORKFLOW = 'Workflow.argoproj.io';
export const CRON_WORKFLOW = 'CronWorkflow.argoproj.io';
export const TEMPLATE = 'WorkflowTemplate.argoproj.io';
export const CLUSTER_TEMPLATE = 'ClusterWorkflowTemplate.argoproj.io';
