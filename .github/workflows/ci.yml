name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # .ci/run installs Debian packages as root.
    container: node:26-bookworm
    timeout-minutes: 90
    defaults:
      run:
        # A login shell activates the micromamba environment.
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: toolchain
          create-args: cmake=4.4 gxx=16 ninja
          condarc: |
            channels: [conda-forge]
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: PATH="$(dirname "$MAMBA_EXE"):$PATH" bash .ci/run
