# This file belongs in .github/workflows/ of your game's repository. It expects samebits as a tool in
# go.mod, at a place that the runner can reach: a vendor folder or a git submodule will do.
#
# A push or a pull request is checked on six systems, and the job "verdict" merges what they found:
# make that the required check. To drop a system, remove it from the matrix and from REQUIRE.
#
# Started by hand, the workflow makes the goldens of every float class, and offers them as a patch.
name: samebits

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

env:
  # The folder of the go.mod that has the tool.
  MODULE_DIR: "."
  # The package that has Scenarios, from there.
  PACKAGE: "./scenarios"
  # Make this "true" if you ship with samebits build.
  PINNED: "false"
  # The verdict fails without a record from each of these.
  REQUIRE: linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64

defaults:
  run:
    shell: bash

jobs:
  check:
    if: github.event_name != 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            # 386 and wasm join these if the package builds for them. Name them here to require them.
            targets: amd64,amd64-nofma,amd64-v3
          - runner: ubuntu-24.04-arm
            targets: arm64
          - runner: macos-15-intel
            targets: amd64
          - runner: macos-15
            targets: arm64
          - runner: windows-2025
            targets: amd64
          - runner: windows-11-arm
            targets: arm64
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      TARGETS: ${{ matrix.targets }}
    steps:
      - &checkout
        uses: actions/checkout@v7
        with:
          submodules: true
          # explain builds the commit that made a golden.
          fetch-depth: 0
      # A float class that fuses belongs to one Go release, so this takes the newest that the goldens or go.mod name.
      - &choose-go
        name: Choose the Go release
        id: go
        working-directory: ${{ env.MODULE_DIR }}
        run: |
          shopt -s nullglob # most games have no golden of a class, and a missing file would fail the step
          release=$(grep -Ehs '^(class|go|toolchain) ' go.mod goldens/*@*.golden | grep -Eow '(go)?1\.[0-9]+(\.[0-9]+)?' | tr -d go | sort -V | tail -n 1)
          echo "release=$release" >> "$GITHUB_OUTPUT"
          # A cache is saved once for each key, so jobs that build different things need different keys.
          echo "samebits $GITHUB_JOB $TARGETS $PINNED" > "$GITHUB_WORKSPACE/samebits-cache-key"
      - &setup-go
        uses: actions/setup-go@v7
        with:
          go-version: ${{ steps.go.outputs.release }}
          cache-dependency-path: |
            ${{ env.MODULE_DIR }}/go.sum
            samebits-cache-key
      - name: Add the targets that not every game builds for
        if: runner.os == 'Linux' && runner.arch == 'X64'
        working-directory: ${{ env.MODULE_DIR }}
        run: |
          cgo=$(go list -deps -test -f '{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}' "$PACKAGE")
          if [ -z "$cgo" ]; then
            TARGETS+=,386
          else
            echo "::notice::386 is checked only if the workflow names it: with cgo it needs a C compiler of its own."
          fi
          if CGO_ENABLED=0 GOOS=wasip1 GOARCH=wasm go list -deps -test -export "$PACKAGE" > /dev/null; then
            TARGETS+=,wasm
          else
            echo "::notice::wasm is checked only if the workflow names it: the package does not build for it."
          fi
          echo "CHOSEN=$TARGETS" >> "$GITHUB_ENV"
      # This is check, and for a failure it adds the cause and the line to the job's summary.
      - name: Check
        working-directory: ${{ env.MODULE_DIR }}
        env:
          REPORTS: ${{ github.workspace }}/reports
        run: >-
          go tool samebits explain "$PACKAGE" --targets "${CHOSEN:-$TARGETS}" --pinned="$PINNED" --record "$REPORTS"
          --html "$REPORTS/report.html" --junit "$REPORTS/junit.xml" --bundles "$REPORTS"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: samebits-${{ matrix.runner }}
          path: reports
          overwrite: true

  verdict:
    if: ${{ !cancelled() && github.event_name != 'workflow_dispatch' }}
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - *checkout
      - *choose-go
      - *setup-go
      - uses: actions/download-artifact@v8
        with:
          pattern: samebits-*
          path: ${{ runner.temp }}/records
      - name: Merge the records
        working-directory: ${{ env.MODULE_DIR }}
        run: go tool samebits merge "$RUNNER_TEMP/records" --require "$REQUIRE" --html "$RUNNER_TEMP/verdict.html"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: verdict
          path: ${{ runner.temp }}/verdict.html
          overwrite: true

  goldens:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - *checkout
      - *choose-go
      - *setup-go
      # A game with cgo needs the compiler for the goldens of arm64.
      - run: sudo apt-get update && sudo apt-get install -y qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
      - name: Regenerate the goldens
        working-directory: ${{ env.MODULE_DIR }}
        run: go tool samebits update "$PACKAGE" --pinned="$PINNED"
      # One scenario that update refuses does not hold back the others.
      - name: Make the patch
        if: ${{ !cancelled() }}
        working-directory: ${{ env.MODULE_DIR }}
        run: |
          git add --all goldens
          if git diff --cached --quiet; then
            echo "No golden has changed." >> "$GITHUB_STEP_SUMMARY"
          else
            git diff --cached --binary > "$RUNNER_TEMP/goldens.patch"
            {
              echo "The Regenerate step says why each file changed. If that is what you meant, download goldens-patch,"
              echo "and at the root of the repository run: git apply --index goldens.patch"
              echo
              git diff --cached --no-renames --name-status | sed 's/^/    /'
            } >> "$GITHUB_STEP_SUMMARY"
          fi
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: goldens-patch
          path: ${{ runner.temp }}/goldens.patch
          if-no-files-found: ignore
