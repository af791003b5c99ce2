/** Builds the environment of every child that Pond starts. */
import { type Environment, system } from "../platform/system.ts";

/** Set in an agent's terminals. They find stray processes to stop, and prove nothing. */
export const AGENT_MARK = "POND_AGENT_ID";
export const TERMINAL_MARK = "POND_TERMINAL_ID";
/** Set inside a contained agent's sandbox, to its id. */
export const CONTAINED_MARK = "POND_CONTAINED";

const SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";

/** Carries the starter's variables through the daemon without their acting on it. */
const CARRIED = "POND_CARRIED_";

const USER = /^(HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|XDG_\w+)$/;
const DESKTOP =
  /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|DESKTOP_SESSION|XMODIFIERS|XCURSOR_(THEME|SIZE)|GTK_(IM_MODULE|THEME)|GDK_(BACKEND|SCALE|DPI_SCALE)|WEBKIT_DISABLE_(DMABUF_RENDERER|COMPOSITING_MODE))$/;
/** For the passphrase dialog of the user's signing key. */
const DISPLAY = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY)$/;
const GIT =
  /^(PATH|SSH_AUTH_SOCK|GNUPGHOME|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|GIT_SSH_COMMAND|GH_(CONFIG_DIR|TOKEN)|GITHUB_TOKEN|GIT_SSL_CAINFO|DBUS_SESSION_BUS_ADDRESS)$/;
const STEERS_GIT =
  /^(HOME|XDG_CONFIG_HOME|LANGUAGE|SSH_ASKPASS_REQUIRE|GCM_INTERACTIVE|GIT_(?!(AUTHOR|COMMITTER)_(NAME|EMAIL)$|SSH_COMMAND$|SSL_CAINFO$).*)$/;
const NETWORK =
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(https?|all|no)_proxy|(HTTPS?|ALL|NO)_PROXY)$/;
const LOOPBACK = "localhost,127.0.0.0/8,::1";
const SANDBOXED =
  /^(USER|LOGNAME|TZ|TERM|NO_COLOR|LANG|LANGUAGE|LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME)|JAVA_HOME|RUSTUP_TOOLCHAIN|(PY|RB|NOD)ENV_VERSION)$/;

/** What describes the terminal, folder or repository that Pond was started from. */
const PLACE =
  /^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|TERM|TERM_\w+|TERMINFO|TMUX|TMUX_PANE|STY|WINDOWID|VTE_VERSION|(KITTY|GHOSTTY|ITERM|WEZTERM|ALACRITTY|VSCODE|ZELLIJ)_\w+|LC_TERMINAL\w*|GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)|POND_(PORT|ROOT|WORKTREE|AGENT_ID|TERMINAL_ID|CARRIED_\w+))$/;
/** What a launcher script sets. From the user's start-up files, the same names are theirs to keep. */
const LAUNCHER = /^DENO_(DIR|LOG|NO_UPDATE_CHECK)$/;

function select(env: Environment, keep: (name: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => keep(name)));
}

/** `cliMarks` are the names that agent CLIs set for their children. */
function withoutMarks(env: Environment, cliMarks: RegExp[] = []): Environment {
  return select(env, (name) => ![PLACE, ...cliMarks].some((marks) => marks.test(name)));
}

/** Tells start-up files that tmux, screen or Zellij runs already, at a socket that cannot exist. */
export const IN_MULTIPLEXER: Environment = {
  TMUX: "/dev/null/none,0,0",
  STY: "0.none",
  ZELLIJ: "0",
};

/** With these, apps on Linux describe their controls as they would for a screen reader. */
export const DESCRIBE_CONTROLS: Environment = {
  GNOME_ACCESSIBILITY: "1",
  ACCESSIBILITY_ENABLED: "1",
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
  NO_AT_BRIDGE: "0",
  GTK_A11Y: "atspi",
};

export function withoutMultiplexer(env: Environment): Environment {
  return select(env, (name) => !(name in IN_MULTIPLEXER));
}

export function withoutVariables(env: Environment, names: string[]): Environment {
  return select(env, (name) => !names.includes(name));
}

/** With these, the hook of direnv or mise in a worktree's shell would undo what the checkout set. */
export function withoutFolderState(env: Environment): Environment {
  return select(env, (name) => !/^(DIRENV_(DIFF|DIR|FILE|WATCHES)|__MISE_\w+)$/.test(name));
}

/** The fixed environment of pond-ptyd and pond-app. */
export function pondEnvironment(env: Environment, pondHome: string): Environment {
  const kept = select(env, (name) => USER.test(name) || DESKTOP.test(name));
  return { ...kept, PATH: SYSTEM_PATH, POND_HOME: pondHome };
}

/**
 * A service's: the same, with the user's proxy and certificates. Loopback never goes to the proxy,
 * which would read plain HTTP and could not reach this computer anyway.
 */
export function serviceEnvironment(login: Environment, pondHome: string): Environment {
  const listed = [login.NO_PROXY, login.no_proxy].filter(Boolean).join().split(/[\s,]+/);
  // Deno applies `*` to names only.
  const everyAddress = listed.includes("*") ? ["0.0.0.0/0", "::/0"] : [];
  const direct = [...new Set([...listed, ...everyAddress, LOOPBACK])].filter(Boolean).join();
  return {
    ...pondEnvironment(login, pondHome),
    ...select(login, (name) => NETWORK.test(name)),
    NO_PROXY: direct,
    no_proxy: direct,
    DENO_TLS_CA_STORE: "system,mozilla",
  };
}

/** The rest of `env`, renamed, for a new daemon to hand on to agents. */
export function carriedEnvironment(env: Environment): Environment {
  const entries = Object.entries(withoutMarks(env));
  return Object.fromEntries(entries.map(([name, value]) => [CARRIED + name, value]));
}

/** In the daemon: the environment of whoever started it. */
export function starterEnvironment(own: Environment, cliMarks: RegExp[]): Environment {
  const carried = Object.entries(own).filter(([name]) => name.startsWith(CARRIED))
    .map(([name, value]) => [name.slice(CARRIED.length), value]);
  const starter = withoutMarks({ ...own, ...Object.fromEntries(carried) }, cliMarks);
  return select(starter, (name) => !LAUNCHER.test(name));
}

export function terminalEnvironment(
  login: Environment,
  place: { pondHome: string; bin: string; added: Environment; cliMarks: RegExp[] },
): Environment {
  return {
    LANG: system.defaultLocale,
    ...withoutMarks(login, place.cliMarks),
    PATH: `${login.PATH ?? SYSTEM_PATH}:${place.bin}`,
    TERM: "xterm-256color",
    COLORTERM: "truecolor",
    TERM_PROGRAM: "Pond",
    POND_HOME: place.pondHome,
    ...place.added,
  };
}

/** Enough for the user's own configuration, SSH agent and filters; nothing that can prompt. */
export function gitEnvironment(login: Environment): Environment {
  return {
    PATH: SYSTEM_PATH,
    ...select(login, (name) => [USER, GIT, NETWORK, DISPLAY].some((names) => names.test(name))),
    LC_ALL: "C",
    LANGUAGE: "C",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ASKPASS: "",
    SSH_ASKPASS_REQUIRE: "never",
    GCM_INTERACTIVE: "never",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
    GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh",
    GIT_EDITOR: "true",
  };
}

/**
 * What git adds to that for a commit or push, and so hands to hooks: all of `login` but what would
 * let it prompt, translate its errors, or read other settings than the sheet showed.
 */
export function hookEnvironment(login: Environment): Environment {
  return select(withoutMarks(login), (name) => !STEERS_GIT.test(name));
}

/** gh signs in as git's credential helper does. A server's token goes only to that server. */
export function ghEnvironment(login: Environment, host: string): Environment {
  const tokens = select(login, (name) => /^(GH|GITHUB)_ENTERPRISE_TOKEN$/.test(name));
  return {
    ...gitEnvironment(login),
    ...(login.GH_HOST === host ? tokens : {}),
    GH_PROMPT_DISABLED: "1",
    GH_NO_UPDATE_NOTIFIER: "1",
    NO_COLOR: "1",
  };
}

/** What tells a terminal about its worktree. */
export function worktreeEnvironment(
  { repo, worktree, port }: { repo: string; worktree: string; port: number },
  kind: string,
): Environment {
  const env = { POND_PORT: String(port), POND_ROOT: repo, POND_WORKTREE: worktree };
  if (kind !== "setup" && kind !== "run") return env;
  return {
    ...env,
    ...(kind === "run" ? { PORT: env.POND_PORT } : {}),
    // So that a command taken from conductor.json runs as it is.
    CONDUCTOR_PORT: env.POND_PORT,
    CONDUCTOR_ROOT_PATH: repo,
    CONDUCTOR_WORKSPACE_PATH: worktree,
    CONDUCTOR_WORKSPACE_NAME: worktree.slice(worktree.lastIndexOf("/") + 1),
  };
}

/** What every sandboxed command finds in its environment. `path` has the folders of its PATH. */
export function sandboxEnvironment(
  login: Environment,
  path: string[],
  temp: string,
): Environment {
  return {
    LANG: system.defaultLocale,
    ...select(login, (name) => SANDBOXED.test(name) || name === AGENT_MARK),
    PATH: [...new Set([...path, "/usr/bin", "/bin"])].join(":"),
    // Caches and settings that tools keep at home land where they can be written.
    HOME: temp,
    TMPDIR: temp,
    TMPPREFIX: `${temp}/zsh`,
    // Without it, a bash whose input is a socket takes itself for a remote login and reads rc files.
    SHLVL: "1",
    GIT_OPTIONAL_LOCKS: "0",
  };
}

export function skillEnvironment(bundle: string, workspace: string): Environment {
  return { POND_SKILL_DIR: bundle, CLAUDE_SKILL_DIR: bundle, POND_SKILL_WORKSPACE: workspace };
}

/** Chrome's: that of its service, which is a fixed one, with all its files kept in `folder`. */
export function chromeEnvironment(
  service: Environment,
  { folder, temp, openers }: { folder: string; temp: string; openers: string | null },
): Environment {
  return {
    ...service,
    XDG_CONFIG_HOME: folder,
    XDG_CACHE_HOME: folder,
    TMPDIR: temp,
    // With no bus, the desktop's portal cannot open an address in their place.
    ...(openers &&
      {
        PATH: `${openers}:${service.PATH ?? "/usr/bin:/bin"}`,
        DBUS_SESSION_BUS_ADDRESS: "disabled:",
      }),
    // Without it, Chrome cannot upload a file whose path is not ASCII.
    LC_ALL: "C.UTF-8",
  };
}
