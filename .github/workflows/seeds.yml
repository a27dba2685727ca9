name: seeds

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sweep:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      # The shards build the same, and share a cache that no other job saves.
      - name: Name this job's cache
        run: echo "$GITHUB_WORKFLOW $GITHUB_JOB" > cache-key
      - uses: actions/setup-go@v7
        with:
          go-version: "1.26"
          cache-dependency-path: |
            go.sum
            cache-key
      - run: sudo apt-get update && sudo apt-get install -y qemu-user
      - name: Sweep seeds that no earlier run has tried
        run: >-
          go run ./cmd/samebits check --targets all --seed "${GITHUB_RUN_NUMBER}000" --seeds 40
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} --html reports/report.html --bundles reports
      - name: Search for inputs that no script plays
        if: ${{ !cancelled() }}
        run: >-
          go run ./cmd/samebits fuzz --time 30m --seed "$GITHUB_RUN_NUMBER"
          --shard ${{ matrix.shard }}/${{ strategy.job-total }} --html reports/fuzz.html --out reports
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: reports-${{ matrix.shard }}
          path: reports
