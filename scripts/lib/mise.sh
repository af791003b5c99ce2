# Sourced by scripts/test. Debian has no mise, so CI takes it from conda-forge where it can.

MISE_PINNED=2026.4.3
MISE_PREFIX="${XDG_CACHE_HOME:-$HOME/.cache}/pond/mise-$MISE_PINNED"

if [ "${CI:-}" = true ] && [ ! -x "$MISE_PREFIX/bin/mise" ] && command -v micromamba >/dev/null; then
  micromamba create -q -y -p "$MISE_PREFIX" -c conda-forge "mise=$MISE_PINNED" >&2 </dev/null ||
    fail "Could not install mise $MISE_PINNED."
fi
[ ! -x "$MISE_PREFIX/bin/mise" ] || PATH="$PATH:$MISE_PREFIX/bin"
