name: Kernels

on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  clcheck:
    runs-on: ubuntu-24.04
    env:
      WHEEL: ${{ vars.CLCHECK_WHEEL }} # The URL of your copy of the wheel.
    steps:
      - uses: actions/checkout@v4
      - run: pipx install "$WHEEL"
      - run: clcheck --format=sarif . > clcheck.sarif
      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() }}
        with:
          sarif_file: clcheck.sarif
