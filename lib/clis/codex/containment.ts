/**
 * A contained Codex keeps its sign-in outside the sandbox, and has no way to run a command or touch
 * a file there. It does all that through one `codex exec-server` that runs inside.
 */
import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { realPath } from "../../base/paths.ts";
import type { Containment, Launch } from "../../core/agents/agent_cli.ts";
import { quote, writeScript, writeWhole } from "../../core/sandbox/shell.ts";
import type { Environment } from "../../os/platform/system.ts";
import { codexFolder, configured, type Table } from "./config.ts";

/** Codex's name for the place inside. */
export const INSIDE = "pond";

const EXECUTOR = "POND_CODEX_EXECUTOR";
const ENVIRONMENTS = `default = "${INSIDE}"
include_local = false

[[environments]]
id = "${INSIDE}"
program = "/bin/sh"
args = ["-c", 'exec "$${EXECUTOR}"']
initialize_timeout_sec = 60
`;

/** What it shares with the user's own Codex. */
const SHARED = `auth.json config.toml .env AGENTS.md AGENTS.override.md rules skills sessions
  archived_sessions session_index.jsonl thread-writer-locks`.split(/\s+/);
/** These work outside, or bring in what other sessions said. */
const FEATURES_OFF = `apps plugins browser_use in_app_browser computer_use image_generation memories
  skill_mcp_dependency_install shell_snapshot worktrees`.split(/\s+/);

/**
 * Codex's read-only sandbox cannot start inside Pond's, so in Manual each command needs the owner.
 * With this policy Codex asks them once its sandbox has refused a command that the model sent unasked.
 */
const ASKS_AFTER_REFUSAL = {
  granular: { sandbox_approval: true, rules: true, mcp_elicitations: true },
};
const MUST_ASK =
  'No command runs in the read-only sandbox here. Ask for each with sandbox_permissions "require_escalated".';
/** Stands in for bubblewrap, whose error Codex does not take for a refusal: it looks for "sandbox". */
const REFUSING = `[ "$1" = --help ] && echo --argv0 --perms --as-pid-1 --ro-bind-fd && exit
echo ${quote(MUST_ASK)} >&2
exit 1`;

/** Only a file in Codex's folder can name an executor, so a contained one gets a folder of links. */
function linkedFolder({ pondHome, installed }: Launch): string {
  const own = codexFolder(installed.login.env);
  return `${pondHome}/codex/${createHash("sha256").update(own).digest("hex").slice(0, 12)}`;
}

export function containedVariables(launch: Launch): Environment {
  if (!launch.containment) return {};
  const { env } = launch.installed.login;
  return {
    CODEX_HOME: linkedFolder(launch),
    CODEX_SQLITE_HOME: env.CODEX_SQLITE_HOME || codexFolder(env),
    [EXECUTOR]: `${launch.folder}/executor`,
  };
}

export function writeContainedFiles(launch: Launch, containment: Containment, mayWrite: boolean) {
  const [own, linked] = [codexFolder(launch.installed.login.env), linkedFolder(launch)];
  for (const folder of [launch.folder, linked, `${own}/sessions`]) {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
  for (const name of SHARED) {
    const [link, target] = [`${linked}/${name}`, `${own}/${name}`];
    // Codex writes a new file through a link, but makes no folder through one.
    const isWanted = existsSync(target) || name.includes(".");
    if (!isWanted || readdirSync(linked).includes(name) && realPath(link) === realPath(target)) {
      continue;
    }
    rmSync(link, { recursive: true, force: true });
    Deno.symlinkSync(target, link);
  }
  writeWhole(`${linked}/environments.toml`, ENVIRONMENTS);

  const [inside, copy] = [quote(containment.enter, ""), quote(`${containment.cliTemp}/codex`)];
  const refusing = `${containment.cliTemp}/codex-path`;
  Deno.mkdirSync(refusing, { recursive: true });
  writeScript(`${refusing}/bwrap`, REFUSING);
  const path = mayWrite ? "" : quote("/usr/bin/env", `PATH=${refusing}:${containment.path}`);
  const server = `${inside} ${path} "$codex" exec-server --listen stdio`;
  writeScript(
    `${launch.folder}/executor`,
    `
# A wrapper may have started Codex, so this asks what its parent is. Codex links apply_patch to itself.
codex=$(readlink "/proc/$PPID/exe" || readlink "$(command -v apply_patch)") || exit
# Under nono, a file that cannot be opened still passes "test -x".
if ! ${inside} /bin/sh -c ': <"$0"' "$codex" </dev/null 2>/dev/null; then
  ln -f "$codex" ${copy} 2>/dev/null || cp -f "$codex" ${copy} || exit
  codex=${copy}
fi
${
      // Codex would wait for ever on a server that has ended, while this shell holds its output.
      mayWrite
        ? `${quote(launch.pond, "codex-relay")} | { ${server}; kill $$; }`
        : `exec ${server}`}`,
  );
}

/** Whether Codex would find settings of the repository's, or a command could give it some. */
export function mayLoadSettings({ holdsSettings }: Containment, folders: string[]): boolean {
  return !holdsSettings ||
    folders.map((folder) => `${folder}/.codex`).some((path) =>
      existsSync(path) && (!Deno.lstatSync(path).isDirectory || readdirSync(path).length > 0)
    );
}

/** The user's servers and hooks would run outside, on what the agent has written. */
export function containedSettings(launch: Launch, containment: Containment, mayWrite: boolean) {
  const { env } = launch.installed.login;
  const off = (names: string[]): Table =>
    Object.fromEntries(names.map((name) => [name, { enabled: false }]));
  const servers = Object.entries(configured(env, "mcp_servers"))
    .flatMap(([name]) => name === "pond" ? [] : name);
  const hooks = Object.keys(configured(env, "hooks", "state"));
  if (servers.length + hooks.length > 0) {
    launch.warn("While it is contained, it goes without your MCP servers and hooks for Codex.");
  }
  const instructions = [
    configured(env).developer_instructions,
    containment.instructions,
    !mayWrite && MUST_ASK,
    launch.repoSettings && "Read the repository's AGENTS.md, unless you have been given it.",
  ];
  return {
    servers: off(servers),
    hooks: off(hooks.flatMap((key) => [key, key.replace(codexFolder(env), linkedFolder(launch))])),
    settings: {
      ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
      ...(!mayWrite && { approval_policy: ASKS_AFTER_REFUSAL }),
      web_search: "disabled",
      notify: [],
      // Pond's sandbox decides which hosts it reaches.
      "sandbox_workspace_write.network_access": true,
      developer_instructions: instructions.filter(Boolean).join("\n\n"),
    },
  };
}
