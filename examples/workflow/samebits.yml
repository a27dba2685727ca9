# Copy this file to .github/workflows/ in your game's repository. It expects samebits as a tool in
# go.mod, at a place that the runner can reach: a vendor folder or a git submodule will do.
name: samebits

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            targets: amd64,amd64-nofma,amd64-v3,386,wasm
          - runner: ubuntu-24.04-arm
            targets: arm64
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      # Add --pinned if you ship with samebits build.
      - run: >-
          go tool samebits check ./scenarios --targets ${{ matrix.targets }}
          --html reports/report.html --junit reports/junit.xml --bundles reports
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: samebits-${{ matrix.runner }}
          path: reports
