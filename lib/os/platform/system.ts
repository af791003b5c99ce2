/** Where macOS and Linux differ by a name, a path or a number. */

export type Environment = Record<string, string>;

interface System {
  name: "darwin" | "linux";
  /** The longest path that a unix socket can have. */
  maxSocketPathBytes: number;
  /** The program that opens an address in the user's browser. */
  opener: string;
  /** The program that becomes another one in a new session. */
  setsid: string | null;
  defaultShell: string;
  /** A UTF-8 locale that every version has. macOS has C.UTF-8 only from 15. */
  defaultLocale: string;
  /** Arguments that make a shell read the start-up files that the system's terminals read. */
  shellArguments: string[];
  /** What makes `cp` clone files, which may fail on a disk that cannot. */
  cloneFlags: string[];
  /** Where editors keep a command that their installer does not put on the PATH. */
  editorFolders: string[];
  defaultPondHome(env: Environment): string;
  hasDisplay(env: Environment): boolean;
}

/** Marks a launchd job that is outside the session on the screen. */
export const NO_SCREEN = { XDG_SESSION_TYPE: "tty" };

const darwin: System = {
  name: "darwin",
  maxSocketPathBytes: 103,
  opener: "/usr/bin/open",
  setsid: null,
  defaultShell: "/bin/zsh",
  defaultLocale: "en_US.UTF-8",
  shellArguments: ["-l"],
  cloneFlags: ["-c"],
  editorFolders: [
    "/Applications/Cursor.app/Contents/Resources/app/bin",
    "/Applications/Visual Studio Code.app/Contents/Resources/app/bin",
    "/Applications/Sublime Text.app/Contents/SharedSupport/bin",
  ],
  defaultPondHome: (env) => `${env.HOME}/Library/Application Support/Pond`,
  hasDisplay: (env) => !env.SSH_CONNECTION && env.XDG_SESSION_TYPE !== NO_SCREEN.XDG_SESSION_TYPE,
};

const linux: System = {
  name: "linux",
  maxSocketPathBytes: 107,
  opener: "xdg-open",
  setsid: "/usr/bin/setsid",
  defaultShell: "/bin/bash",
  defaultLocale: "C.UTF-8",
  shellArguments: [],
  cloneFlags: ["--reflink=always"],
  editorFolders: [],
  defaultPondHome: ({ XDG_DATA_HOME, HOME }) =>
    `${XDG_DATA_HOME?.startsWith("/") ? XDG_DATA_HOME : `${HOME}/.local/share`}/pond`,
  hasDisplay: (env) => Boolean(env.DISPLAY || env.WAYLAND_DISPLAY),
};

export const system: System = Deno.build.os === "darwin" ? darwin : linux;
