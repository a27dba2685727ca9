# This file belongs in .github/workflows/ of your game's repository. It expects samebits as a tool in
# go.mod, at a place that the runner can reach: a vendor folder or a git submodule will do.
name: samebits

on: [push, pull_request]

permissions:
  contents: read

env:
  # The folder of the go.mod that has the tool.
  MODULE_DIR: "."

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
          go-version-file: ${{ env.MODULE_DIR }}/go.mod
          cache-dependency-path: ${{ env.MODULE_DIR }}/go.sum
      # Add --pinned if you ship with samebits build.
      - working-directory: ${{ env.MODULE_DIR }}
        env:
          REPORTS: ${{ github.workspace }}/reports
        run: >-
          go tool samebits check ./scenarios --targets ${{ matrix.targets }}
          --html "$REPORTS/report.html" --junit "$REPORTS/junit.xml" --bundles "$REPORTS"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: samebits-${{ matrix.runner }}
          path: reports
