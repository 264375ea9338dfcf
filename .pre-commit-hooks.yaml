- id: whyenv
  name: whyenv check
  description: Finds faults in the environment variables of Kubernetes containers.
  language: node
  entry: whyenv check
  # One file can change any build that reads it, so the hook takes folders and not the staged files.
  args: [.]
  pass_filenames: false
  files: (?i)(\.(ya?ml|json|env|properties|tpl|tgz)|(^|/)(Kustomization|\.env[^/]*))$
