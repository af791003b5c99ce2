/** The apps that can never be granted. A name that ends in `*` stands for all that start so. */
import type { App } from "../desktop/desktop.ts";

const NEVER = {
  pond: `pond pond-app pond-ptyd pond-computer app.pond app.pond.*`,

  authentication: `com.apple.securityagent com.apple.loginwindow com.apple.localauthentication*
    com.apple.coreauthui com.apple.coreservices.uiagent com.apple.usernotificationcenter
    com.apple.accessibility.universalaccessauthwarn com.apple.authkit* com.apple.security*
    com.apple.authenticationservices* com.apple.screensaver* com.apple.netauthagent
    org.gpgtools.* polkit* lxpolkit lxqt-policykit-agent xfce-polkit mate-polkit pkexec gksu* kdesu*
    lxqt-sudo pinentry* gcr-prompter gcr-ssh-askpass ssh-askpass* gnome-ssh-askpass* ksshaskpass
    x11-ssh-askpass lxqt-openssh-askpass xscreensaver* i3lock slock xsecurelock light-locker
    kscreenlocker* gnome-screensaver* mate-screensaver* cinnamon-screensaver* xfce4-screensaver*`,

  // The privacy settings are one pane of these, and only a title would tell which pane shows.
  settings: `com.apple.systempreferences* com.apple.settings* com.apple.preference*
    gnome-control-center org.gnome.settings systemsettings* kcmshell* cinnamon-settings*
    mate-control-center xfce4-settings-manager com.github.tchx84.flatseal xdg-desktop-portal*`,

  // These draw authentication dialogs, or run any command.
  shells: `com.apple.dock com.apple.spotlight com.apple.controlcenter com.apple.systemuiserver
    com.apple.notificationcenterui com.apple.scripteditor2 com.apple.automator com.apple.shortcuts
    com.raycast.* com.runningwithcrayons.alfred* gnome-shell plasmashell krunner cinnamon
    xfce4-panel xfce4-appfinder xfce4-session* mate-panel lxpanel lxqt-panel lxqt-runner rofi dmenu
    ulauncher albert openbox xfwm4 kwin* mutter marco i3 ksmserver*`,

  passwords: `com.apple.keychainaccess com.apple.passwords* com.1password.* com.agilebits.*
    com.bitwarden.* com.lastpass.* com.dashlane.* org.keepassxc.* in.sinew.enpass* com.nordsec.nordpass
    me.proton.pass* com.callpod.keeper* com.keepersecurity.* com.markmcguill.strongbox*
    com.hicknhacksoftware.macpass com.keepassium.* com.siber.roboform* com.authy.* com.yubico.*
    1password* bitwarden* lastpass* dashlane* keepass* keeweb enpass nordpass proton-pass
    keeperpasswordmanager seahorse org.gnome.seahorse* org.gnome.world.secrets gnome-passwordsafe
    kwallet* org.kde.kwallet* kleopatra qtpass pwsafe authy otpclient yubioath*
    com.belmoussaoui.authenticator`,

  money: `com.ledger.* io.trezor.* org.electrum.* com.electron.exodus com.exodus* com.coinbase.*
    com.binance.* org.bitcoinfoundation.* org.monero-project.* org.getmonero.* com.sparrowwallet.*
    com.moneymoney-app.* com.quicken.* com.intuit.* com.iggsoftware.* org.gnucash.* com.revolut.*
    com.paypal.* com.robinhood.* com.apple.passbook* ledger-live* trezor* electrum* electron-cash
    exodus bitcoin* litecoin* dogecoin* monero* sparrow wassabee wasabi* bisq* binance* coinbase*
    coinomi metamask gnucash kmymoney skrooge homebank moneydance mmex jameica hibiscus`,

  terminals: `com.apple.terminal com.googlecode.iterm2 com.mitchellh.ghostty net.kovidgoyal.kitty
    org.alacritty io.alacritty com.github.wez.wezterm org.wezfurlong.wezterm dev.warp.* co.zeit.hyper
    org.tabby com.raphaelamorim.rio com.termius* dev.commandline.waveterm com.panic.prompt*
    xterm uxterm rxvt* urxvt* st st-256color eterm aterm mlterm pterm putty gnome-terminal* kgx
    org.gnome.console org.gnome.terminal ptyxis* org.gnome.ptyxis konsole org.kde.konsole yakuake
    xfce4-terminal mate-terminal lxterminal qterminal deepin-terminal io.elementary.terminal
    cosmic-term terminator terminology tilix tilda guake sakura roxterm termite termit alacritty kitty
    wezterm* ghostty foot footclient warp warp-terminal hyper tabby rio contour blackbox
    com.raggesilver.blackbox cool-retro-term waveterm termius*`,
};

const NAMES = Object.values(NEVER).flatMap((names) => names.split(/\s+/));

/** From freedesktop.org's menu specification, and `LSApplicationCategoryType`. */
const CATEGORIES = ["terminalemulator", "finance", "security", "public.app-category.finance"];

export function isNeverGrantable({ identities, categories }: App): boolean {
  const isListed = (identity: string) =>
    NAMES.some((name) =>
      name.endsWith("*") ? identity.startsWith(name.slice(0, -1)) : identity === name
    );
  return identities.length === 0 ||
    identities.some((identity) => isListed(identity.toLowerCase())) ||
    categories.some((category) => CATEGORIES.includes(category.toLowerCase()));
}
