name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with: {go-version-file: go.mod}
      - uses: actions/setup-python@v7
        with: {python-version: "3.11"}
      # .ci/run takes Python, Node and actionlint from conda-forge.
      - uses: mamba-org/setup-micromamba@v3
        with: {init-shell: none}
      # The tests build their second machine in a user namespace, which Ubuntu restricts. toolkit itself needs none.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The scripted workflows need /proc and a POSIX shell, so these systems get the portable tests and the main job.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run: {shell: bash}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with: {go-version-file: go.mod}
      - uses: actions/setup-python@v7
        with: {python-version: "3.11"}
      - run: go vet ./...
      - run: go test ./cmd ./spec ./discover ./validate/... ./scaffold -skip 'Scripts|PeopleSave'
      - run: go install . && .ci/smoke toolkit

  action:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with: {path: examples/weather, strict: true, sarif-file: toolkit.sarif}
      - run: jq --exit-status '.runs[0].tool.driver.name == "toolkit"' toolkit.sarif

  packages:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with: {go-version-file: go.mod}
      - uses: goreleaser/goreleaser-action@v7
        with: {version: "~> v2", install-only: true}
      - run: .ci/packages
