# Sourced by the other scripts: moves to the checkout and installs what is missing.

cd "$(dirname "$0")/.."
target=${CARGO_TARGET_DIR:-$PWD/target}
[ -d "$HOME/.cargo/bin" ] && PATH=$PATH:$HOME/.cargo/bin

APP_PACKAGES="build-essential pkg-config libwebkit2gtk-4.1-dev libayatana-appindicator3-dev librsvg2-dev libxdo-dev"
WINDOW_TEST_PACKAGES="webkit2gtk-driver xvfb xauth dbus dbus-x11"

fail() {
  echo "$*" >&2
  exit 2
}

# Installs Debian packages where there is apt, and names them elsewhere.
need_packages() {
  [ "$(uname)" = Linux ] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "Ballast needs your system's equivalents of these Debian packages: $*" >&2
    return 0
  fi
  missing=
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  echo "Installing:$missing" >&2
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

need_tools() {
  command -v cargo >/dev/null || fail "Rust 1.95 or later is missing. Install it from https://rustup.rs."
  command -v npm >/dev/null || fail "Node.js 20.19 or later is missing. Install it from https://nodejs.org."
  npm ls >/dev/null 2>&1 || [ -L node_modules ] || npm ci --no-audit --no-fund
}
