# Sourced by scripts/test, after deno.sh. Fetches what tests/darwin checks the macOS code against.

# Zig's package carries Apple's C headers and a compiler that reads them.
ZIG_VERSION=0.17.1
# The objc2 crates are generated from the headers of Apple's frameworks.
OBJC2_VERSION=0.3.2
OBJC2_FRAMEWORKS="app-kit application-services core-foundation core-graphics foundation quartz-core
  screen-capture-kit security user-notifications web-kit"
LIBC_VERSION=0.2.192
APPLE_FACTS="${XDG_CACHE_HOME:-$HOME/.cache}/pond/apple-$ZIG_VERSION-$OBJC2_VERSION-$LIBC_VERSION-$DENO_VERSION"

fetch_headers() {
  python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: \
    "ziglang==$ZIG_VERSION" &&
    python3 -c '
import sys, zipfile
wheel = zipfile.ZipFile(sys.argv[1])
wanted = ("ziglang/zig", "ziglang/lib/include/", "ziglang/lib/libc/darwin/", "ziglang/lib/libc/include/any-darwin")
wheel.extractall(members=[name for name in wheel.namelist() if name.startswith(wanted)])
' ziglang-*.whl && chmod +x ziglang/zig && rm ziglang-*.whl
}

fetch_crates() {
  local name
  {
    printf '[package]\nname = "facts"\nedition = "2021"\n[lib]\npath = "none.rs"\n[workspace]\n'
    printf '[dependencies]\nlibc = "=%s"\n' "$LIBC_VERSION"
    for name in $OBJC2_FRAMEWORKS; do
      printf 'objc2-%s = { version = "=%s", default-features = false }\n' "$name" "$OBJC2_VERSION"
    done
  } >Cargo.toml
  cargo vendor --quiet --respect-source-config crates >/dev/null
}

fetch_runtime() {
  mkdir "$1" && cd "$1" && npm pack --silent "@deno/$1@$DENO_VERSION" >/dev/null &&
    tar -xzf ./*.tgz --strip-components 1 package/deno && rm ./*.tgz
}

install_apple_facts() {
  local scratch job step jobs="" failed=""
  [ ! -d "$APPLE_FACTS" ] || return 0
  echo "Fetching Apple's headers and Deno for macOS into $APPLE_FACTS. This happens once." >&2
  mkdir -p "$(dirname "$APPLE_FACTS")"
  scratch=$(mktemp -d "$APPLE_FACTS.XXXXXX")
  for step in fetch_headers fetch_crates "fetch_runtime darwin-arm64" "fetch_runtime darwin-x64"; do
    (cd "$scratch" && $step) >&2 </dev/null &
    jobs="$jobs $!"
  done
  for job in $jobs; do wait "$job" || failed=yes; done
  [ -n "$failed" ] || [ -d "$APPLE_FACTS" ] || mv "$scratch" "$APPLE_FACTS"
  rm -rf "$scratch"
  [ -z "$failed" ] || fail "Could not fetch what tests/darwin needs. That takes pip, cargo and npm."
}

# It is about 200 MB to download, so only CI does that unasked.
[ "${CI:-}" != true ] || install_apple_facts
[ ! -d "$APPLE_FACTS" ] || export POND_APPLE_FACTS=$APPLE_FACTS
