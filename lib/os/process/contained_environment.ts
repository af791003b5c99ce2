/** The environment of a contained agent's commands. A variable is left out unless it is plainly no secret. */
import type { Environment } from "../platform/system.ts";
import { AGENT_MARK, CONTAINED_MARK, sandboxEnvironment, TERMINAL_MARK } from "./environment.ts";
import { secretsOf } from "./secret_variables.ts";

const FOR_WORK =
  /^(NODE_(ENV|OPTIONS)|CC|CXX|(C|CXX|CPP|LD|RUST|MAKE|GO)FLAGS|GO(PROXY|PRIVATE|TOOLCHAIN)|RUST_LOG|(PIP|UV)_(EXTRA_)?INDEX_URL|UV_DEFAULT_INDEX|npm_config_registry|NPM_CONFIG_REGISTRY|COREPACK_NPM_REGISTRY|\w+_VERSION|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|SHELL)$/;
const PLAIN_VALUE = /^(\d{1,5}|true|false|yes|no|on|off|development|test|production)$/i;
/** These name a place to write, or something outside. Their tools fall back on the home folder. */
const ELSEWHERE = /CACHE|^(XDG_|SSH_|TMP|POND_|PYTHONUSERBASE$|PNPM_HOME$|GOBIN$|(OLD)?PWD$)/i;
const CERTIFICATES =
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE|PIP_CERT|GIT_SSL_CAINFO|CARGO_HTTP_CAINFO)$/;
const PROXIES = ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"]
  .concat("YARN_HTTP_PROXY", "YARN_HTTPS_PROXY");
const LOOPBACK = "localhost,127.0.0.1,::1,0.0.0.0";

/** What a terminal sets for itself. */
export const PASSED_INSIDE = [
  ...[TERMINAL_MARK, "TERM", "COLORTERM", "POND_ROOT", "CLAUDECODE"],
  ...["PORT", "ROOT_PATH", "WORKSPACE_PATH", "WORKSPACE_NAME"].map((name) => `CONDUCTOR_${name}`),
];

export function certificateFiles(env: Environment): string[] {
  return Object.keys(env).filter((name) => CERTIFICATES.test(name)).map((name) => env[name])
    .filter((path) => path.startsWith("/"));
}

interface Inside {
  id: string;
  worktree: string;
  port: number;
  /** What version managers need, since the home folder is another. */
  tools: Environment;
  isShown(path: string): boolean;
  path: string[];
  home: string;
  temp: string;
  pondHome: string;
  proxy: string;
  /** Otherwise only the proxy can tell the agent's own servers from others. */
  hasOwnLoopback: boolean;
}

export function containedEnvironment(outside: Environment, inside: Inside): Environment {
  const { home, temp, worktree, isShown } = inside;
  const isKept = ([name, value]: [string, string]) =>
    !ELSEWHERE.test(name) && secretsOf(name, value).length === 0 && !/:\/\/[^/]*@/.test(value) &&
    (FOR_WORK.test(name) || PLAIN_VALUE.test(value) ||
      value.split(":").every((path) => path.startsWith("/") && isShown(path)));
  const path = [...inside.path, `${home}/.local/bin`, `${home}/.cargo/bin`, `${home}/go/bin`];
  const { GIT_OPTIONAL_LOCKS: _, ...shared } = sandboxEnvironment(outside, path, temp);
  return {
    ...Object.fromEntries([
      ...Object.entries(inside.tools).filter(([name]) => !ELSEWHERE.test(name)),
      ...Object.entries(outside).filter(isKept),
      ...PROXIES.map((name) => [name, inside.proxy]),
    ]),
    ...shared,
    ...(inside.hasOwnLoopback && { no_proxy: LOOPBACK, NO_PROXY: LOOPBACK }),
    NODE_USE_ENV_PROXY: "1",
    HOME: home,
    [AGENT_MARK]: inside.id,
    [CONTAINED_MARK]: inside.id,
    POND_HOME: inside.pondHome,
    POND_WORKTREE: worktree,
    POND_PORT: String(inside.port),
    PORT: String(inside.port),
    GIT_EDITOR: "true",
    // Its installer would fail the whole install, since it cannot write hooks.
    HUSKY: "0",
    PYENV_HOOK_PATH: `${home}/.pyenv.d`,
    // No hard link leads from a cache into the worktree.
    ...(inside.hasOwnLoopback && { UV_LINK_MODE: "copy" }),
    pnpm_config_store_dir: `${home}/.local/share/pnpm/store`,
    MISE_TRUSTED_CONFIG_PATHS: worktree,
  };
}
