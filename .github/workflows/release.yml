# Runs the tests, and builds a binary and a Python wheel, on each platform.
# A tag that starts with "v" attaches them to a release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The containers have glibc 2.28, so these binaries run on Debian 10, RHEL 8, Ubuntu 20.04 and later.
          - { runner: ubuntu-24.04, platform: linux-x86_64, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { runner: macos-15, platform: macos-arm64 }
          - { runner: macos-15-intel, platform: macos-x86_64 }
          - { runner: windows-2025, platform: windows-x86_64, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      NAME: torres-${{ matrix.platform }}
      RUSTFLAGS: ${{ matrix.rustflags }}
      TORRES_NEEDS_PAGE: "1"
    steps:
      - uses: actions/checkout@v7
      - name: Install rustup in the container
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
          echo /opt/python/cp312-cp312/bin >> "$GITHUB_PATH"
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: "22"
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: cargo test --locked
      - run: cargo install --locked --path . --root built
      - name: Play a move
        run: |
          printf 'position fen 8/8/3k4/8/8/8/8/KR6 w - -\ngo depth 1\n' | built/bin/torres | grep 'score mate 15'
      - name: Pack
        run: |
          mkdir "$NAME" packed
          cp -r built/bin/* README.md LICENSE docs "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "packed/$NAME.zip" "$NAME"; else tar czf "packed/$NAME.tar.gz" "$NAME"; fi
      - name: Build the wheel, and test it
        run: |
          python -m pip install 'maturin>=1.17,<2' --requirement crates/python/tests/requirements.txt
          python scripts/build_wheel.py
          python -m pip install target/wheels/*.whl
          python -m pytest crates/python/tests
          cp target/wheels/*.whl packed
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: packed

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes torres-*
        env:
          GH_TOKEN: ${{ github.token }}
