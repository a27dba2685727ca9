name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  SAMEBITS_BUNDLES: ${{ github.workspace }}/reports

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, targets: "amd64,amd64-nofma,amd64-v3,386,wasm" }
          - { runner: ubuntu-24.04-arm, targets: "arm64,wasm" }
          - { runner: macos-15-intel, targets: "amd64,amd64-nofma,amd64-v3,wasm" }
          - { runner: macos-15, targets: "arm64,wasm" }
          - { runner: windows-2025, targets: "amd64,amd64-nofma,amd64-v3,386,wasm" }
          - { runner: windows-11-arm, targets: "arm64,wasm" }
    runs-on: ${{ matrix.runner }}
    env:
      SAMEBITS_TARGETS: ${{ matrix.targets }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
      - name: Run the suite
        run: go test ./conformance -ginkgo.junit-report="$SAMEBITS_BUNDLES/suite.xml"
      - name: Write the report
        if: ${{ !cancelled() }}
        run: |
          mkdir -p reports
          go run ./cmd/fingerprint --json > reports/fingerprint.json
          go run ./cmd/samebits check --targets "$SAMEBITS_TARGETS" --html reports/report.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: reports-${{ matrix.runner }}
          path: reports

  all-targets:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
      - run: .ci/run
      - name: Write the report
        if: ${{ !cancelled() }}
        run: go run ./cmd/samebits explain --targets all --html reports/report.html --junit reports/junit.xml
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: reports-all-targets
          path: reports
