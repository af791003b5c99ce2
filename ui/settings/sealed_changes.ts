/** Changes to sealed settings. One that loosens anything is a grant, so it asks first. */
import type { PermissionMode, Project, ProjectCommands } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { attempt } from "../model/toasts.ts";
import { ask } from "../sheets/queue.ts";

const LOOSER_MODES: Partial<Record<PermissionMode, { title: string; body: string }>> = {
  "accept-edits": {
    title: "Let this project's agents edit files without asking?",
    body: "Claude Code will still ask before most commands.",
  },
  "claude-default": {
    title: "Leave this project's permission mode to Claude Code?",
    body: "Your own Claude Code settings will decide, and may let agents act without asking you.",
  },
};

export function setPermissionMode({ repo }: Project, mode: PermissionMode): void {
  const save = () => call("settings.permissionMode", { repo, mode });
  const looser = LOOSER_MODES[mode];
  if (!looser) return void attempt(save());
  ask({
    title: looser.title,
    body: `${looser.body} This applies each time that an agent starts or resumes.`,
    facts: [{ label: "Project", text: repo, form: "line" }],
    grantLabel: "Change mode",
    onGrant: save,
  });
}

export function setClaudePath(path: string | null): void {
  const save = () => call("settings.claudePath", { path });
  if (path === null) return void attempt(save());
  ask({
    title: "Run this program as Claude Code?",
    body: "Pond will start it, with your account, for every agent.",
    facts: [{ label: "Program", text: path, form: "line" }],
    grantLabel: "Use this program",
    onGrant: save,
  });
}

export function setEditor(program: string | null): void {
  const save = () => call("settings.editor", { program });
  if (program === null) return void attempt(save());
  ask({
    title: "Run this program as your editor?",
    body: "Pond will start it, with your account, each time that you choose Open in editor.",
    facts: [{ label: "Program", text: program, form: "line" }],
    grantLabel: "Use this editor",
    onGrant: save,
  });
}

const COMMAND_TIMES: Record<keyof ProjectCommands, string> = {
  setup: "in each new worktree, before its agent starts",
  run: "in an agent's worktree, each time that you press Start",
};

export function setCommand(
  repo: string,
  kind: keyof ProjectCommands,
  command: string | null,
): void {
  const save = () => call("settings.command", { repo, kind, command });
  if (command === null) return void attempt(save());
  ask({
    title: `Use this as the project's ${kind} command?`,
    body: `Bash will run it with your account ${COMMAND_TIMES[kind]}. ` +
      "An agent can edit any script of the worktree that it calls.",
    facts: [
      { label: "Project", text: repo, form: "line" },
      { label: "Command", text: command, form: "block" },
    ],
    grantLabel: "Use this command",
    onGrant: save,
  });
}

/** Turning it off needs no sheet. */
function sealedSwitch(
  command: "settings.assistiveGrants" | "settings.computerUse" | "settings.updateCheck",
  question: { title: string; body: string; grantLabel: string },
): (enabled: boolean) => void {
  return (enabled) => {
    const save = () => call(command, { enabled });
    if (enabled) ask({ ...question, facts: [], onGrant: save });
    else attempt(save());
  };
}

export const setAssistiveGrants = sealedSwitch("settings.assistiveGrants", {
  title: "Let assistive tools grant requests?",
  body: "A screen reader's press on a grant button will count as your click. So will a press " +
    "by any other program that can use your system's accessibility interface.",
  grantLabel: "Allow assistive tools",
});

export const setComputerUse = sealedSwitch("settings.computerUse", {
  title: "Let agents use your screen, mouse and keyboard?",
  body: "An agent must still ask you for each app, and Esc stops it. Its screenshots go to " +
    "Claude. This reaches the agents that you start or resume from now on.",
  grantLabel: "Turn on computer use",
});

export const setUpdateCheck = sealedSwitch("settings.updateCheck", {
  title: "Let Pond check for updates?",
  body: "It will ask GitHub once a day while the window is open. GitHub sees your IP address, " +
    "and nothing else about you or your work.",
  grantLabel: "Check daily",
});
