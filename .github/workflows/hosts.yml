name: Hosts

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  hosts:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          # The upgrade starts from an earlier commit's site.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: pipx install --include-deps mkdocs-material
      - run: npm ci
      - run: npm run test:hosts

  cluster:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: |
          "$CONDA/bin/conda" create --yes --prefix "$RUNNER_TEMP/k8s" --override-channels --channel conda-forge etcd kubernetes-server kubernetes-client
          echo "$RUNNER_TEMP/k8s/bin" >> "$GITHUB_PATH"
      - run: npm ci
      - run: npm run test:cluster
