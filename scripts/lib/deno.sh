# Sourced by the scripts. Sets $ROOT and $DENO, installing the pinned Deno under .tools/ if needed.

DENO_VERSION=2.9.6
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export DENO_NO_UPDATE_CHECK=1

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

is_pinned_deno() {
  [ -x "$1" ] && [ "$("$1" --version 2>/dev/null | awk 'NR == 1 { print $2 }')" = "$DENO_VERSION" ]
}

# Deno's makers publish each build both as an npm package and as a release archive.
download_deno() {
  local into=$1 package target
  case "$(uname -s) $(uname -m)" in
    "Linux x86_64") package=linux-x64-glibc target=x86_64-unknown-linux-gnu ;;
    "Linux aarch64") package=linux-arm64-glibc target=aarch64-unknown-linux-gnu ;;
    "Darwin x86_64") package=darwin-x64 target=x86_64-apple-darwin ;;
    "Darwin arm64") package=darwin-arm64 target=aarch64-apple-darwin ;;
    *) fail "Pond runs on macOS and Linux, on x64 or arm64. This is $(uname -sm)." ;;
  esac
  if command -v npm >/dev/null; then
    (cd "$into" && npm pack --silent "@deno/$package@$DENO_VERSION" >/dev/null &&
      tar -xzf ./*.tgz --strip-components 1 package/deno)
  else
    curl -fsSL -o "$into/deno.zip" \
      "https://github.com/denoland/deno/releases/download/v$DENO_VERSION/deno-$target.zip" &&
      unzip -q "$into/deno.zip" deno -d "$into"
  fi
}

install_deno() {
  local scratch
  echo "Installing Deno $DENO_VERSION into .tools/" >&2
  mkdir -p "$(dirname "$DENO")"
  scratch=$(mktemp -d "$ROOT/.tools/download.XXXXXX")
  if download_deno "$scratch" && chmod +x "$scratch/deno" && is_pinned_deno "$scratch/deno"; then
    mv "$scratch/deno" "$DENO"
    rm -rf "$scratch"
  else
    rm -rf "$scratch"
    fail "Could not download Deno $DENO_VERSION (this needs npm, or curl and unzip)." \
      "Put that version on your PATH and run this again."
  fi
}

DENO=$(command -v deno || true)
if ! is_pinned_deno "$DENO"; then
  DENO="$ROOT/.tools/deno-$DENO_VERSION/deno"
  [ -x "$DENO" ] || install_deno
fi
PATH="$(dirname "$DENO"):$PATH"

install_dependencies() {
  local quiet=--quiet
  if [ ! -d "$ROOT/node_modules" ]; then
    echo "Downloading the packages that Pond is built and tested with. This happens once." >&2
    # On a terminal, Deno shows its progress.
    [ ! -t 2 ] || quiet=
  fi
  (cd "$ROOT" && "$DENO" install --frozen $quiet)
}
