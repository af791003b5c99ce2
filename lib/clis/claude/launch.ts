/** Claude Code's arguments and per-session files. */
import { SHEET_SECONDS } from "../../base/limits.ts";
import { someOf } from "../../base/text/some_of.ts";
import type { Launch } from "../../core/agents/agent_cli.ts";
import { HOOK_EVENTS } from "../../core/agents/hook_events.ts";
import type { PermissionMode } from "../../core/settings/permission_modes.ts";
import { localRules, missedFromCheckout } from "./checkout.ts";
import { writeSandboxFiles } from "./confinement.ts";
import {
  containedRules,
  containedSources,
  containedVariables,
  fileToolBounds,
  worktreeInstructions,
} from "./contained.ts";
import { instructionHooks, instructionsText, MAX_INSTRUCTIONS_LENGTH } from "./instructions.ts";
import { looks } from "./looks.ts";
import { WORKTREE_HOOK, worktreeRules } from "./own_worktrees.ts";
import { promptArgument } from "./prompt.ts";

/** The only modes that Pond can ask for. None of them skips the permission prompts. */
const MODE_ARGUMENTS: Record<PermissionMode, string[]> = {
  "manual": ["--permission-mode", "manual"],
  "plan": ["--permission-mode", "plan"],
  "accept-edits": ["--permission-mode", "acceptEdits"],
  "auto": ["--permission-mode", "auto"],
  "claude-default": [],
};

/** Claude Code runs some of these unasked, and they print any token in a remote's address. */
const SHOWS_GIT_CONFIG = ["remote", "ls-remote", "config", "var"].flatMap((name) =>
  [name, `${name} *`, `* ${name}`, `* ${name} *`].map((words) => `Bash(git ${words})`)
);

const ONLY_THOSE = "--strict-mcp-config";

/** In seconds. Activating a skill can take two sheets. */
const PROMPT_HOOK_TIMEOUT = 3 * SHEET_SECONDS;

/** Null for all of them. */
function settingSources(launch: Launch): string | null {
  const { containment, repoSettings, isStrangers } = launch;
  if (containment) return containedSources(launch, containment);
  return !repoSettings ? "user" : isStrangers ? "user,project" : null;
}

export function claudeArguments(launch: Launch): string[] {
  const { folder, mode, model, effort, conversation, prompt, restrictions } = launch;
  const { containment } = launch;
  const sources = settingSources(launch);
  const servers = ["--mcp-config", `${folder}/mcp.json`, ...(containment ? [ONLY_THOSE] : [])];
  return [
    ...MODE_ARGUMENTS[mode],
    ...(model ? ["--model", model] : []),
    ...(effort ? ["--effort", effort] : []),
    ...(restrictions.includes("servers") ? [] : servers),
    "--settings",
    `${folder}/settings.json`,
    ...(sources ? ["--setting-sources", sources] : []),
    ...(conversation.resume
      ? ["--resume", conversation.resume]
      : ["--session-id", conversation.id]),
    ...(!prompt ? [] : [prompt.submit ? "--" : "--prefill", promptArgument(prompt.text)]),
  ];
}

export function writeSessionFiles(launch: Launch): void {
  const { folder, pond, pondHome, mode, servers, confinement, containment } = launch;
  const login = launch.installed.login.env;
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

  const missed = missedFromCheckout(launch);
  if (containment && launch.repoSettings) {
    for (const entry of worktreeInstructions(containment)) missed.instructions.set(...entry);
  }
  const instructions = (containment ? `${containment.instructions}\n\n` : "") +
    instructionsText(missed.instructions);
  const forInstructions = instructionHooks(folder, instructions);
  const names = someOf([...missed.instructions.keys()]);
  if (instructions && launch.restrictions.includes("hooks")) {
    launch.warn(`Without hooks, the agent also lacks these instructions: ${names}.`);
  } else if (instructions.length > MAX_INSTRUCTIONS_LENGTH) {
    launch.warn(
      `The agent gets only the first ${MAX_INSTRUCTIONS_LENGTH} characters of these instructions: ${names}.`,
    );
  }

  const hooksFor = (event: string) => {
    // Claude Code waits only for the hook that holds a prompt, and may add to it.
    const timing = event === "UserPromptSubmit"
      ? { timeout: PROMPT_HOOK_TIMEOUT }
      : { async: true };
    return [
      { hooks: [{ type: "command", ...entry("hook"), ...timing }] },
      ...forInstructions[event] ?? [],
    ];
  };
  const settings = {
    env: {
      ...forSkills.settings.env,
      // Without it, each command's bash takes itself for a remote login, and reads .bashrc's secrets.
      ...(launch.isStrangers ? { SHLVL: "1" } : {}),
      ...(containment && containedVariables(folder, containment)),
    },
    ...(containment && {
      claudeMdExcludes: [`${containment.worktree}/**`],
      // Its own could not start inside Pond's.
      sandbox: { enabled: false },
    }),
    disableAllHooks: false,
    hooks: {
      ...forInstructions,
      ...Object.fromEntries(HOOK_EVENTS.map((event) => [event, hooksFor(event)])),
      ...forSkills.hooks,
      WorktreeCreate: [WORKTREE_HOOK],
    },
    // Another session's message would start a turn with no prompt.
    crossSessionInbound: "refuse",
    permissions: {
      disableBypassPermissionsMode: "disable",
      ...(containment && fileToolBounds(containment)),
      // SendMessage is also how it goes on with a subagent, which the owner's own agents keep.
      deny: [
        ...worktreeRules(launch),
        "ListAgents",
        ...(launch.isStrangers ? ["SendMessage"] : []),
        ...localRules(launch, "deny"),
        ...containedRules(launch, "deny"),
      ],
      ask: [
        ...containedRules(launch, "ask"),
        ...(launch.isStrangers ? SHOWS_GIT_CONFIG : []),
        ...localRules(launch, "ask"),
      ],
    },
    ...(mode === "auto" || mode === "claude-default" ? {} : { disableAutoMode: "disable" }),
    ...looks(launch, { sources: settingSources(launch), hook: words("hook") }),
  };
  const mcpServers = {
    ...missed.servers,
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
