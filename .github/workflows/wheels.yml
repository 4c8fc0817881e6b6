name: Wheels

# One wheel for each platform serves CPython 3.10 and later. They are kept as artifacts; nothing is published.
on:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["crates/feeler-py/pyproject.toml", ".github/workflows/wheels.yml"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64 }
          - { os: ubuntu-24.04-arm, target: aarch64 }
          - { os: macos-latest, target: universal2-apple-darwin }
          - { os: windows-latest, target: x64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: auto
          args: --release --manifest-path crates/feeler-py/Cargo.toml --out dist
      - run: pip install pytest trimesh "dask[distributed]" dist/*.whl
      - run: pytest crates/feeler-py
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
