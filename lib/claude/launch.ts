/** Claude Code's arguments and per-session files. */
import { existsSync } from "node:fs";
import type { PermissionMode } from "../ipc/protocol.ts";
import type { Environment } from "../platform/system.ts";
import { shellWord } from "../text/shell_word.ts";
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

export function writeSessionFiles(
  { folder, pond, pondHome, mode, reportsUsage, computerUse }: Launch,
): void {
  // The folder is an argument, since a repository's settings can change a hook's environment.
  const entry = (name: string) => ({ command: pond, args: [name, "--home", pondHome] });
  const hook = { type: "command", ...entry("hook"), async: true };
  const settings = {
    disableAllHooks: false,
    hooks: Object.fromEntries(HOOK_EVENTS.map((event) => [event, [{ hooks: [hook] }]])),
    permissions: { disableBypassPermissionsMode: "disable" },
    ...(mode === "claude-default" ? {} : { disableAutoMode: "disable" }),
    ...(reportsUsage
      ? { statusLine: { type: "command", command: [pond, ...hook.args].map(shellWord).join(" ") } }
      : {}),
  };
  const server = (name: string) => ({ type: "stdio", ...entry(name) });
  const servers = {
    mcpServers: {
      pond: server("mcp"),
      ...(computerUse ? { "pond-computer": server("computer-mcp") } : {}),
    },
  };
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(`${folder}/settings.json`, JSON.stringify(settings), { mode: 0o600 });
  Deno.writeTextFileSync(`${folder}/mcp.json`, JSON.stringify(servers), { mode: 0o600 });
}

/** Claude Code saves a conversation at its first prompt, and cannot resume one before that. */
export function hasConversation(id: string, env: Environment): boolean {
  const projects = `${claudeFolder(env)}/projects`;
  return existsSync(projects) &&
    [...Deno.readDirSync(projects)].some(({ name }) =>
      existsSync(`${projects}/${name}/${id}.jsonl`)
    );
}
