/** Codex's arguments. They hold all of a run's settings, and outrank the repository's. */
import { existsSync } from "node:fs";
import { relative } from "node:path";
import { foldersDownTo, isWithin } from "../../base/paths.ts";
import { someOf } from "../../base/text/some_of.ts";
import type { Launch } from "../../core/agents/agent_cli.ts";
import { imageFiles } from "../../core/agents/attachments.ts";
import type { PermissionMode } from "../../core/settings/permission_modes.ts";
import { AGENT_MARK, TERMINAL_MARK } from "../../os/process/environment.ts";
import { configured, settingArguments, type Table } from "./config.ts";
import { containedSettings, INSIDE, mayLoadSettings, writeContainedFiles } from "./containment.ts";
import { hookSettings, SESSION_TOOLS } from "./hooks.ts";
import { profileSettings } from "./profile.ts";
import { asPlain } from "./prompt.ts";
import { refusal } from "./refusals.ts";

export const MODES: PermissionMode[] = ["manual", "accept-edits", "auto"];

/** A dialog can open over a draft, and Return would approve it. No dialog takes this key. */
export const SUBMIT_KEY = { name: "f20", bytes: "\x1b[57383u" };

/** Some of Pond's tools wait on the owner, for longer than Codex would. */
const TOOL_TIMEOUT_SECONDS = 3600;
const START_TIMEOUT_SECONDS = 60;

export async function codexArguments(launch: Launch): Promise<string[]> {
  const { mode, model, effort, conversation, prompt, checkout, installed, containment } = launch;
  if (launch.restrictions.includes("hooks")) throw refusal("codex-no-hooks");
  if (launch.isStrangers && !containment) throw refusal("codex-uncontained");
  if (launch.repoSettings && checkout?.lacking.length) {
    launch.warn(
      `The agent lacks these files of your checkout: ${
        someOf(checkout.lacking)
      }. Commit them, or name them in .git/info/exclude.`,
    );
  }
  const { submit = "enter" } = configured(installed.login.env, "tui", "keymap", "composer");
  const mayWrite = mode === "accept-edits" || mode === "auto";
  if (containment) writeContainedFiles(launch, containment, mayWrite);
  const contained = containment ? containedSettings(launch, containment, mayWrite) : undefined;
  return [
    // With an executor of its own, it resumes only in a folder that is named.
    ...(conversation.resume ? ["resume", conversation.resume, "--cd", launch.workingFolder] : []),
    // Otherwise its commands descend from a server that all sessions share.
    "--no-daemon",
    ...(containment ? ["--sandbox", mayWrite ? "workspace-write" : "read-only"] : []),
    ...(containment && !mayWrite ? [] : ["--ask-for-approval", "on-request"]),
    ...(model ? ["--model", model] : []),
    ...settingArguments({
      approvals_reviewer: "user",
      ...(effort && { model_reasoning_effort: effort }),
      "tui.resume_cwd": "current",
      "tui.keymap.composer.submit": [...new Set([submit, SUBMIT_KEY.name].flat())],
      mcp_servers: { ...contained?.servers, ...servers(launch) },
      ...hookSettings(launch, contained?.hooks),
      // A login shell would replace the PATH that Pond has given it.
      allow_login_shell: false,
      ...contained?.settings ?? await profileSettings(launch, mayWrite),
      ...repoSettingsOff(launch),
    }),
    ...(prompt?.submit ? [...imageArguments(prompt.text, launch), "--", asPlain(prompt.text)] : []),
  ];
}

/** Codex splits each at its commas, which a path from its own folder never has. */
function imageArguments(prompt: string, { workingFolder }: Launch): string[] {
  return imageFiles(prompt, workingFolder).map((path) =>
    `--image=${relative(workingFolder, path)}`
  );
}

function servers({ pond, pondHome, servers, containment }: Launch): Table {
  const entries = Object.entries({ pond: "mcp", ...servers }).map(([name, subcommand]) => [name, {
    command: pond,
    args: [subcommand, "--home", pondHome],
    env_vars: [AGENT_MARK, TERMINAL_MARK],
    ...(containment && { environment_id: INSIDE, cwd: containment.folder }),
    enabled: true,
    // Otherwise its first request goes without the tools of a server that takes a second to start.
    required: true,
    startup_timeout_sec: START_TIMEOUT_SECONDS,
    tool_timeout_sec: TOOL_TIMEOUT_SECONDS,
  }]);
  return {
    ...Object.fromEntries(entries),
    // With the name taken, Codex opens no TCP port for those tools. A hook refuses their calls.
    [SESSION_TOOLS]: { command: "/usr/bin/false", enabled: false },
  };
}

/** Codex takes a folder's trust from its main checkout, unless the folder has its own. */
function repoSettingsOff(launch: Launch): Table {
  const { worktree, workingFolder, repoSettings, containment, warn } = launch;
  const folders = foldersDownTo(workingFolder).filter((folder) => isWithin(folder, worktree));
  if (repoSettings) {
    if (!containment || !mayLoadSettings(containment, folders)) return {};
    warn(
      "While it is contained, it goes without the repository's .codex settings, so Codex asks you to open the folder restricted.",
    );
  }
  const hasSkills = !repoSettings &&
    folders.some((folder) =>
      [".agents", ".codex"].some((name) => existsSync(`${folder}/${name}/skills`))
    );
  if (hasSkills) {
    warn(
      "Codex is told of no skills, not even yours, since it would list the repository's with them.",
    );
  }
  return {
    projects: Object.fromEntries(folders.map((folder) => [folder, { trust_level: "untrusted" }])),
    ...(hasSkills && { "skills.include_instructions": false }),
  };
}
