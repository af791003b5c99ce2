# Sourced by the scripts, after deno.sh. Installs missing system packages, or says how to.

# A row is a check, then the package that meets it for apt, dnf, pacman and Homebrew ("-": none).
RUN_NEEDS=(
  "has_git git git git -"
  "lib:libwebkit2gtk-4.1.so.0 libwebkit2gtk-4.1-0 webkit2gtk4.1 webkit2gtk-4.1 -"
  "lib:libXtst.so.6 libxtst6 libXtst libxtst -"
  "lib:libXRes.so.1 libxres1 libXres libxres -"
  "bin:bwrap bubblewrap bubblewrap bubblewrap -"
  "bin:xdg-open xdg-utils xdg-utils xdg-utils -"
)
TEST_NEEDS=(
  "has_browser chromium chromium chromium google-chrome"
  "bin:git-lfs git-lfs git-lfs git-lfs git-lfs"
  "bin:git-crypt git-crypt git-crypt git-crypt git-crypt"
  "bin:gh gh gh github-cli gh"
  "has_postgres postgresql postgresql-server postgresql postgresql"
  "has_pgbouncer pgbouncer pgbouncer pgbouncer pgbouncer"
  "bin:caddy caddy caddy caddy caddy"
  "bin:ssh-keygen openssh-client openssh-clients openssh -"
  "bin:npm npm npm npm node"
  "bin:zsh zsh zsh zsh -"
  "bin:fish fish fish fish fish"
  "bin:tcsh tcsh tcsh tcsh -"
  "bin:tmux tmux tmux tmux tmux"
  "bin:direnv direnv direnv direnv direnv"
  "bin:Xvfb xvfb xorg-x11-server-Xvfb xorg-server-xvfb -"
  "bin:openbox openbox openbox openbox -"
  "bin:sway sway sway sway -"
  "bin:wl-copy wl-clipboard wl-clipboard wl-clipboard -"
  "bin:xdotool xdotool xdotool xdotool -"
  "bin:dunst dunst dunst dunst -"
  "bin:setxkbmap x11-xkb-utils setxkbmap xorg-setxkbmap -"
  "bin:zenity zenity zenity zenity -"
  "bin:xterm xterm xterm xterm -"
  "bin:xrandr x11-xserver-utils xrandr xorg-xrandr -"
  "has_at_spi at-spi2-core at-spi2-core at-spi2-core -"
  "has_python_gtk python3-gi python3-gobject python-gobject -"
  "has_python_gtk gir1.2-gtk-3.0 gtk3 gtk3 -"
  "has_python_webkit gir1.2-webkit2-4.1 webkit2gtk4.1 webkit2gtk-4.1 -"
  "has_python_gtk4 gir1.2-gtk-4.0 gtk4 gtk4 -"
  "has_python_qt python3-pyqt5 python3-qt5 python-pyqt5 -"
  "has_python_tk python3-tk python3-tkinter tk -"
  "has_firefox firefox-esr firefox firefox -"
  "bin:gnome-text-editor gnome-text-editor gnome-text-editor gnome-text-editor -"
  "bin:featherpad featherpad featherpad featherpad -"
  "bin:xclip xclip xclip xclip -"
  "bin:dbus-daemon dbus dbus-daemon dbus -"
  "bin:gnome-keyring-daemon gnome-keyring gnome-keyring gnome-keyring -"
  "bin:keepassxc keepassxc keepassxc keepassxc -"
)
BENCH_NEEDS=("bin:tmux tmux tmux tmux tmux")

has_git() { /usr/bin/git --version >/dev/null 2>&1; }

has_browser() {
  command -v chromium || command -v chromium-browser || command -v google-chrome ||
    [ -d "/Applications/Google Chrome.app" ]
} >/dev/null

has_postgres() {
  command -v initdb || compgen -G "/usr/lib/postgresql/*/bin/initdb" ||
    compgen -G "/opt/homebrew/opt/postgresql*/bin/initdb" ||
    compgen -G "/usr/local/opt/postgresql*/bin/initdb"
} >/dev/null

has_pgbouncer() { PATH=$PATH:/usr/sbin command -v pgbouncer >/dev/null; }

has_at_spi() { [ -x /usr/libexec/at-spi-bus-launcher ] || [ -x /usr/lib/at-spi-bus-launcher ]; }

has_typelib() { /usr/bin/python3 -c "import gi; gi.require_version('$1', '$2')" 2>/dev/null; }
has_python_gtk() { has_typelib Gtk 3.0; }
has_python_webkit() { has_typelib WebKit2 4.1; }
has_python_gtk4() { has_typelib Gtk 4.0; }
has_python_qt() { /usr/bin/python3 -c "import PyQt5.QtWidgets" 2>/dev/null; }
has_python_tk() { /usr/bin/python3 -c "import tkinter" 2>/dev/null; }
has_firefox() { command -v firefox-esr || command -v firefox; } >/dev/null

is_met() {
  case $1 in
    bin:*) command -v "${1#bin:}" >/dev/null ;;
    lib:*) [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"${1#lib:}"* ]] ;;
    *) "$1" ;;
  esac
}

install_packages() {
  local column installer row fields missing=""
  if [ "$(uname -s)" = Darwin ]; then
    has_git || fail "Pond needs git. Run this, then try again:" "  xcode-select --install"
    column=4 installer="brew install"
  elif command -v apt-get >/dev/null; then
    column=1 installer="apt-get update -qq && apt-get install -y -qq --no-install-recommends"
  elif command -v dnf >/dev/null; then
    column=2 installer="dnf install -y"
  elif command -v pacman >/dev/null; then
    column=3 installer="pacman -S --needed --noconfirm"
  else
    column=1 installer=""
  fi
  for row in "$@"; do
    read -ra fields <<<"$row"
    [ "${fields[$column]}" = - ] || is_met "${fields[0]}" || missing+=" ${fields[$column]}"
  done
  [ -n "$missing" ] || return 0
  [ -n "$installer" ] || fail "Install your system's equivalents of these Debian packages:" " $missing"

  local command="$installer$missing" as_root=""
  if [ "$column" != 4 ] && [ "$(id -u)" != 0 ]; then
    sudo -n true 2>/dev/null ||
      fail "Some system packages are missing. Run this, then try again:" "  sudo sh -c '$command'"
    as_root=sudo
  fi
  echo "Installing:$missing" >&2
  $as_root env DEBIAN_FRONTEND=noninteractive sh -c "$command" >&2 </dev/null ||
    fail "That failed. Run this yourself, then try again:" "  $command"
}
