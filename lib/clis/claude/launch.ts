/** Claude Code's arguments and per-session files. */
import { existsSync } from "node:fs";
import type { PermissionMode } from "../../apps/daemon/api.ts";
import { SHEET_SECONDS } from "../../base/limits.ts";
import type { Environment } from "../../os/platform/system.ts";
import { type SessionMode, writeSandboxFiles } from "./confinement.ts";
import { quote } from "../../core/sandbox/shell.ts";
import { promptArgument } from "./prompt.ts";
import { claudeFolder } from "./usage.ts";

/** The only modes that Pond can ask for. None of them skips the permission prompts. */
const MODE_ARGUMENTS: Record<PermissionMode, string[]> = {
  "manual": ["--permission-mode", "manual"],
  "plan": ["--permission-mode", "plan"],
  "accept-edits": ["--permission-mode", "acceptEdits"],
  "claude-default": [],
};

export const HOOK_EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PermissionRequest",
  "Stop",
  "StopFailure",
] as const;

/** In seconds. Activating a skill can take two sheets. */
const PROMPT_HOOK_TIMEOUT = 3 * SHEET_SECONDS;

export interface Launch {
  /** Holds this run's files, and is removed when it ends. */
  folder: string;
  /** The `pond` executable and the Pond folder, for hooks and the MCP server. */
  pond: string;
  pondHome: string;
  mode: PermissionMode;
  repoSettings: boolean;
  conversation: { id: string; resume: boolean };
  prompt?: { text: string; submit: boolean };
  /** Makes `pond hook` the status line's command, which is how it learns of usage. */
  reportsUsage: boolean;
  computerUse: boolean;
  login: Environment;
  sandbox: SessionMode;
}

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
  const { folder, pond, pondHome, mode, reportsUsage, computerUse, login, sandbox } = launch;
  // The folder is an argument, since a repository's settings can change a hook's environment.
  const words = (name: string) => [pond, name, "--home", pondHome];
  const entry = (name: string) => ({ command: pond, args: words(name).slice(1) });
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const forSkills = writeSandboxFiles(folder, {
    login,
    hook: words("hook"),
    ownServer: words("mcp"),
    mode: sandbox,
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
    ...(computerUse ? { "pond-computer": { type: "stdio", ...entry("computer-mcp") } } : {}),
  };
  Deno.writeTextFileSync(`${folder}/settings.json`, JSON.stringify(settings), { mode: 0o600 });
  Deno.writeTextFileSync(`${folder}/mcp.json`, JSON.stringify({ mcpServers }), { mode: 0o600 });
}

/** Claude Code saves a conversation at its first prompt, and cannot resume one before that. */
export function hasConversation(id: string, env: Environment): boolean {
  const projects = `${claudeFolder(env)}/projects`;
  return existsSync(projects) &&
    [...Deno.readDirSync(projects)].some(({ name }) =>
      existsSync(`${projects}/${name}/${id}.jsonl`)
    );
}
