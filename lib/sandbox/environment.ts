import { type Environment, system } from "../platform/system.ts";
import { AGENT_MARK } from "../process/environment.ts";
import { pathFolders } from "./toolchains.ts";

const KEPT =
  /^(USER|LOGNAME|TZ|TERM|NO_COLOR|LANG|LANGUAGE|LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME)|JAVA_HOME|RUSTUP_TOOLCHAIN|(PY|RB|NOD)ENV_VERSION)$/;

/** All that a sandboxed command finds in its environment. */
export function sandboxEnvironment(
  login: Environment,
  { bundle, workspace, temp }: { bundle: string; workspace: string; temp: string },
): Environment {
  const kept = Object.entries(login).filter(([name]) => KEPT.test(name) || name === AGENT_MARK);
  return {
    LANG: system.defaultLocale,
    ...Object.fromEntries(kept),
    PATH: [...new Set([...pathFolders(login), "/usr/bin", "/bin"])].join(":"),
    // Caches and settings that tools keep at home land where they can be written.
    HOME: temp,
    TMPDIR: temp,
    TMPPREFIX: `${temp}/zsh`,
    // Without it, a bash whose input is a socket takes itself for a remote login and reads rc files.
    SHLVL: "1",
    GIT_OPTIONAL_LOCKS: "0",
    POND_SKILL_DIR: bundle,
    CLAUDE_SKILL_DIR: bundle,
    POND_SKILL_WORKSPACE: workspace,
  };
}
