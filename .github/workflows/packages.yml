name: Packages

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get -qq update && apt-get -qq install bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      - run: tools/dev package
      - name: Try the tarball
        run: |
          apt-get -qq install clinfo
          mkdir unpacked
          tar -xf build/clcheck-*.tar.gz -C unpacked --strip-components=1
          test/package/installed.sh unpacked
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/clcheck*.deb
            build/clcheck-*.tar.gz
            build/clcheck-*.whl

  attach:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "" clcheck*
