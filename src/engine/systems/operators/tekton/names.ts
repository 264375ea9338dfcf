export const ID = 'tekton';
export const TASK = 'Task.tekton.dev';
export const TASK_RUN = 'TaskRun.tekton.dev';
export const PIPELINE = 'Pipeline.tekton.dev';
export const PIPELINE_RUN = 'PipelineRun.tekton.dev';
export const STEP_ACTION = 'StepAction.tekton.dev';
