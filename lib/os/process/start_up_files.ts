/** Tells cheaply whether a shell's start-up files have changed. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import type { Environment } from "../platform/system.ts";

const MAX_FILES = 300;
const MAX_SEARCHED_BYTES = 256 * 1024;

const ZSH = [".zshenv", ".zprofile", ".zshrc", ".zlogin"];
const IN_HOME = [
  ...[".profile", ".bash_profile", ".bash_login", ".bashrc", ".bashrc.d", ".kshrc", ".mkshrc"],
  ...[...ZSH, ".zshrc.d", ".login", ".cshrc", ".tcshrc", ".xonshrc"],
];
const IN_CONFIG = [
  ...["fish/config.fish", "fish/conf.d", "fish/fish_variables", "elvish/rc.elv"],
  ...["nushell/env.nu", "nushell/config.nu"],
];
const IN_ETC = [
  ...["profile", "profile.d", "bashrc", "bash.bashrc", "paths", "paths.d"],
  ...ZSH.flatMap((name) => [name.slice(1), `zsh/${name.slice(1)}`]),
];
/** A `.` or `source` of a path that starts with a slash, a tilde or a variable. */
const SOURCED = /(?:^|[\s;&|\\])(?:\.|source)[ \t]+["']?(?:(~)|\$\{?(\w+)\}?"?)?(\/[^\s"';&|)]+)/g;

/** The files that shells read by themselves, there or not, and those that these name outright. */
export function startUpFiles(env: Environment): string[] {
  const { HOME = "", ZDOTDIR = HOME, XDG_CONFIG_HOME = `${HOME}/.config` } = env;
  const paths = new Set([
    ...IN_HOME.map((name) => `${HOME}/${name}`),
    ...ZSH.map((name) => `${ZDOTDIR}/${name}`),
    ...IN_CONFIG.map((name) => `${XDG_CONFIG_HOME}/${name}`),
    ...IN_ETC.map((name) => `/etc/${name}`),
  ]);
  // The loop also visits what it adds.
  for (const path of paths) {
    for (const next of leadsTo(path, env)) if (paths.size < MAX_FILES) paths.add(next);
  }
  return [...paths];
}

function leadsTo(path: string, env: Environment): string[] {
  try {
    const info = statSync(path);
    if (info.isDirectory()) {
      return path.endsWith(".d") ? readdirSync(path).map((name) => `${path}/${name}`) : [];
    }
    if (!info.isFile() || info.size > MAX_SEARCHED_BYTES) return [];
    return [...readFileSync(path, "utf8").matchAll(SOURCED)].flatMap(([, tilde, name, rest]) => {
      const start = tilde ? env.HOME : name ? env[name] : "";
      return start === undefined ? [] : start + rest;
    });
  } catch {
    return [];
  }
}

export function stampOf(path: string): string {
  try {
    const info = statSync(path, { throwIfNoEntry: false });
    return info ? `${info.ino} ${info.size} ${info.mtimeMs} ${info.ctimeMs}` : "";
  } catch {
    return "";
  }
}
