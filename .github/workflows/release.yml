# Publishes the signed archives that passed every test. See docs/releasing.md.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - name: The tag is the version in lib/base/version.ts
        run: grep -F "\"${GITHUB_REF_NAME#v}\"" lib/base/version.ts

  test:
    needs: version
    uses: ./.github/workflows/test.yml
    with: { sign: true }
    secrets: inherit

  publish:
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v5
        with:
          path: dist.release
          merge-multiple: true
      - run: scripts/release --collect
      - name: Publish
        working-directory: dist.release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tar -czf homebrew-tap.tar.gz Casks/pond.rb Formula/pond-linux.rb
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*.tar.gz SHA256SUMS
