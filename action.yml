name: whyenv diff
description: Says what a pull request or a push does to the environment of each Kubernetes container.
branding: { icon: search, color: blue }

inputs:
  base:
    description: The earlier revision. Default - the pull request's base, or the commit before a push.
    default: ""
  head:
    description: The later revision.
    default: HEAD
  paths:
    description: Folders and files that narrow the answer, one to a line.
    default: ""
  arguments:
    description: Further arguments of whyenv diff, such as --kubernetes=1.31, one to a line.
    default: ""
  comment:
    description: With true, keeps one comment on the pull request up to date. The job then needs pull-requests write permission.
    default: "false"
  comment-id:
    description: Tells apart the comments of several runs on one pull request.
    default: default
  fail-on-change:
    description: With true, the step fails where an environment changes.
    default: "false"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

outputs:
  changed:
    description: true where an environment changes.
    value: ${{ steps.diff.outputs.changed }}

runs:
  using: composite
  steps:
    - name: Build whyenv
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --ignore-scripts --no-audit --no-fund && npm run build:lib
    - id: diff
      name: Compare
      shell: bash
      run: node "$GITHUB_ACTION_PATH/lib/cli/action.js"
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_HEAD: ${{ inputs.head }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_ID: ${{ inputs.comment-id }}
        INPUT_FAIL_ON_CHANGE: ${{ inputs.fail-on-change }}
        INPUT_TOKEN: ${{ inputs.token }}
