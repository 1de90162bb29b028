name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt && rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2

      - name: Run every check
        if: runner.os == 'Linux'
        run: scripts/test

      # The window is driven through WebKitGTK's WebDriver, which only Linux has.
      - name: Test the core and the CLI
        if: runner.os != 'Linux'
        run: |
          npm ci
          cargo test --locked --workspace
          cargo build --locked --workspace
          npx vitest run --project cli

      - name: Build the package
        if: github.event_name != 'pull_request'
        run: scripts/package
      - name: Try the package
        if: github.event_name != 'pull_request' && runner.os == 'Linux'
        run: scripts/try-install target/release/bundle/deb/*.deb
      - uses: actions/upload-artifact@v4
        if: github.event_name != 'pull_request'
        with:
          name: ballast-${{ runner.os }}
          if-no-files-found: error
          path: |
            target/release/bundle/deb/*.deb
            target/release/bundle/dmg/*.dmg
            target/release/bundle/nsis/*.exe
