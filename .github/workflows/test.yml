# Compiles Pond for each target, and runs every test against the archive.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
    inputs:
      sign:
        description: Sign and notarize Pond.app
        type: boolean
        required: true
    secrets:
      MACOS_CERTIFICATE: { required: true }
      MACOS_CERTIFICATE_PASSWORD: { required: true }
      NOTARY_KEY: { required: true }
      NOTARY_KEY_ID: { required: true }
      NOTARY_ISSUER: { required: true }

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  workflows:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-go@v6
        with: { go-version: stable, cache: false }
      - run: go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12

  compile:
    strategy:
      fail-fast: false
      matrix:
        include: &targets
          - { target: darwin-arm64, runner: macos-15 }
          - { target: darwin-x64, runner: macos-15-intel }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
          - { target: linux-x64, runner: ubuntu-24.04 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
      SIGN: ${{ inputs.sign && startsWith(matrix.target, 'darwin') }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }

      - name: Compile
        if: env.SIGN != 'true'
        run: scripts/release --target "$TARGET"

      - name: Compile, sign and notarize
        if: env.SIGN == 'true'
        env:
          MACOS_CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          MACOS_CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          NOTARY_KEY: ${{ secrets.NOTARY_KEY }}
          NOTARY_KEY_ID: ${{ secrets.NOTARY_KEY_ID }}
          NOTARY_ISSUER: ${{ secrets.NOTARY_ISSUER }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          password=$(uuidgen)
          base64 --decode <<<"$MACOS_CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          printf '%s\n' "$NOTARY_KEY" >"$RUNNER_TEMP/notary.p8"
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings -lut 3600 "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -f pkcs12 \
            -P "$MACOS_CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain" login.keychain-db
          xcrun notarytool store-credentials pond \
            --key "$RUNNER_TEMP/notary.p8" --key-id "$NOTARY_KEY_ID" --issuer "$NOTARY_ISSUER"
          rm "$RUNNER_TEMP/certificate.p12" "$RUNNER_TEMP/notary.p8"
          unset MACOS_CERTIFICATE MACOS_CERTIFICATE_PASSWORD NOTARY_KEY
          scripts/release --target "$TARGET" --identity "Developer ID Application" --notary-profile pond

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist.release/*.tar.gz
          if-no-files-found: error

  test:
    needs: compile
    strategy:
      fail-fast: false
      matrix:
        include: *targets
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: dist.release
      - name: Keep the build of nono, and Apple's definitions
        uses: actions/cache@v4
        with:
          path: ~/.cache/pond
          key: nono-${{ matrix.target }}-${{ hashFiles('scripts/lib/nono.sh', 'scripts/lib/apple.sh') }}
      - run: rustup toolchain install stable --profile minimal --no-self-update

      - name: Let bubblewrap make namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - name: Unpack
        run: |
          tar -xzf dist.release/*.tar.gz -C "$RUNNER_TEMP"
          root=$RUNNER_TEMP/pond
          [ "$RUNNER_OS" = Linux ] || root=$RUNNER_TEMP/Pond.app/Contents/Resources
          echo "POND_TEST_INSTALL=$root" >>"$GITHUB_ENV"

      - name: No variable injects code
        run: scripts/test tests/release/injection_test.ts

      - name: The hardened runtime ignores dyld's variables
        if: runner.os == 'macOS'
        run: |
          for program in "$POND_TEST_INSTALL"/bin/*; do
            codesign --display --verbose --entitlements - "$program" >"$RUNNER_TEMP/signature" 2>&1
            grep 'flags=.*runtime' "$RUNNER_TEMP/signature"
            if grep -E 'allow-dyld-environment-variables|get-task-allow' "$RUNNER_TEMP/signature"; then
              exit 1
            fi
          done

      - name: Keep the tests from asking GitHub for updates
        run: rm "$POND_TEST_INSTALL/lib/pond/release.json"

      - name: What compiling could break
        run: scripts/test tests/release/executables_test.ts

      - name: Every test
        run: scripts/test

  container:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - run: docker build --file Containerfile --tag pond-relay .
      - run: docker run --detach --read-only --publish 127.0.0.1:8470:8470 pond-relay
      - run: curl --fail --retry 20 --retry-delay 1 --retry-all-errors http://127.0.0.1:8470/healthz
