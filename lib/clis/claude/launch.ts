/** Claude Code's arguments and per-session files. */
import { existsSync } from "node:fs";
import { SHEET_SECONDS } from "../../base/limits.ts";
import type { Launch } from "../../core/agents/agent_cli.ts";
import { quote } from "../../core/sandbox/shell.ts";
import type { PermissionMode } from "../../core/settings/permission_modes.ts";
import type { Environment } from "../../os/platform/system.ts";
import { writeSandboxFiles } from "./confinement.ts";
import { promptArgument } from "./prompt.ts";
import { HOOK_EVENTS } from "./status.ts";
import { claudeFolder, hasOwnStatusLine } from "./usage.ts";

/** The only modes that Pond can ask for. None of them skips the permission prompts. */
const MODE_ARGUMENTS: Record<PermissionMode, string[]> = {
  "manual": ["--permission-mode", "manual"],
  "plan": ["--permission-mode", "plan"],
  "accept-edits": ["--permission-mode", "acceptEdits"],
  "claude-default": [],
};

/** In seconds. Activating a skill can take two sheets. */
const PROMPT_HOOK_TIMEOUT = 3 * SHEET_SECONDS;

export function claudeArguments(launch: Launch): string[] {
  const { folder, mode, repoSettings, conversation, prompt } = launch;
  return [
    ...MODE_ARGUMENTS[mode],
    "--mcp-config",
    `${folder}/mcp.json`,
    "--settings",
    `${folder}/settings.json`,
    ...(repoSettings ? [] : ["--setting-sources", "user"]),
    conversation.resume ? "--resume" : "--session-id",
    conversation.id,
    ...(!prompt ? [] : [prompt.submit ? "--" : "--prefill", promptArgument(prompt.text)]),
  ];
}

export function writeSessionFiles(launch: Launch): void {
  const { folder, pond, pondHome, mode, servers, confinement } = launch;
  const login = launch.installed.login.env;
  // Usage figures go only to the status line's command, and Pond's would replace the user's.
  const reportsUsage = launch.wantsUsage && (launch.isKeptManual || !hasOwnStatusLine(login));
  // The folder is an argument, since a repository's settings can change a hook's environment.
  const words = (name: string) => [pond, name, "--home", pondHome];
  const entry = (name: string) => ({ command: pond, args: words(name).slice(1) });
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const forSkills = writeSandboxFiles(folder, {
    login,
    hook: words("hook"),
    ownServer: words("mcp"),
    mode: confinement,
  });

  const hooksFor = (event: string) => {
    // Claude Code waits only for the hook that may bring a skill's text.
    const timing = event === "UserPromptSubmit"
      ? { timeout: PROMPT_HOOK_TIMEOUT }
      : { async: true };
    return [{ hooks: [{ type: "command", ...entry("hook"), ...timing }] }];
  };
  const settings = {
    ...forSkills.settings,
    disableAllHooks: false,
    hooks: {
      ...Object.fromEntries(HOOK_EVENTS.map((event) => [event, hooksFor(event)])),
      ...forSkills.hooks,
    },
    permissions: { disableBypassPermissionsMode: "disable" },
    ...(mode === "claude-default" ? {} : { disableAutoMode: "disable" }),
    ...(reportsUsage ? { statusLine: { type: "command", command: quote(...words("hook")) } } : {}),
  };
  const mcpServers = {
    pond: { type: "stdio", ...entry("mcp"), ...forSkills.ownServer },
    ...Object.fromEntries(
      Object.entries(servers).map((
        [name, subcommand],
      ) => [name, { type: "stdio", ...entry(subcommand) }]),
    ),
  };
  Deno.writeTextFileSync(`${folder}/settings.json`, JSON.stringify(settings), { mode: 0o600 });
  Deno.writeTextFileSync(`${folder}/mcp.json`, JSON.stringify({ mcpServers }), { mode: 0o600 });
}

/** Claude Code saves a conversation at its first prompt, and cannot resume one before that. */
export function canResume(id: string, env: Environment): boolean {
  const projects = `${claudeFolder(env)}/projects`;
  return existsSync(projects) &&
    [...Deno.readDirSync(projects)].some(({ name }) =>
      existsSync(`${projects}/${name}/${id}.jsonl`)
    );
}
