# Sourced by the scripts, after deno.sh. Puts the pinned nono on the PATH for the sandbox tests.

NONO_VERSION=0.80.0
# Outside the checkout, so that every clone and worktree shares one build.
NONO_ROOT="${XDG_CACHE_HOME:-$HOME/.cache}/pond/nono-$NONO_VERSION"

# Uses a copy that install_nono has built, if there is one.
use_nono() {
  [ ! -x "$NONO_ROOT/bin/nono" ] || PATH="$NONO_ROOT/bin:$PATH"
}

# Unoptimized and with no keyring support, which the tests do not need and which take long to build.
install_nono() {
  if [ ! -x "$NONO_ROOT/bin/nono" ]; then
    command -v cargo >/dev/null || fail "Building nono needs Rust 1.95 or newer: https://rustup.rs"
    echo "Building nono $NONO_VERSION into $NONO_ROOT. This takes some minutes, once." >&2
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cargo install --quiet nono-cli --version "$NONO_VERSION" \
      --locked --no-default-features --root "$NONO_ROOT" >&2 </dev/null ||
      fail "Could not build nono $NONO_VERSION. It needs Rust 1.95 or newer and a C compiler."
  fi
  use_nono
}
