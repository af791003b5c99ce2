/** Changes to sealed settings. One that loosens anything is a grant, so it asks first. */
import type { PermissionMode, Project, ProjectCommands } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { ask } from "../model/sheets.ts";
import { attempt } from "../model/toasts.ts";

const LOOSER_MODES: Partial<Record<PermissionMode, { title: string; body: string }>> = {
  "accept-edits": {
    title: "Let this project's agents edit files without asking?",
    body:
      "They can then create, change, move and delete files in their worktrees, including scripts that your setup and run commands call. They will still ask before most other commands, though Codex runs those that its sandbox allows.",
  },
  "auto": {
    title: "Let this project's agents work in Auto mode?",
    body:
      "In Claude Code's own mode Auto, a model approves most actions in your place. Codex edits and runs sandboxed commands unasked. Unless an agent is contained, what it runs can reach all that you can.",
  },
};

export function setPermissionMode({ repo }: Project, mode: PermissionMode): void {
  const save = () => call("settings.permissionMode", { repo, mode });
  const looser = LOOSER_MODES[mode];
  if (!looser) return void attempt(save());
  ask({
    title: looser.title,
    body:
      `${looser.body} This applies each time that an agent starts or resumes, whoever starts it, except on a friend's task or code.`,
    facts: [{ label: "Project", text: repo, form: "line" }],
    grantLabel: "Change mode",
    onGrant: save,
  });
}

/** Its commands go too, so the owner sees them once more. */
export function removeProject({ repo, commands }: Project): void {
  const remove = () => call("project.remove", { repo });
  const facts = [["Setup command", commands.setup], ["Run command", commands.run]]
    .flatMap(([label, text]) => text ? { label: label!, text, form: "block" as const } : []);
  if (facts.length === 0) return void attempt(remove());
  ask({
    title: "Remove this project?",
    body: "Pond forgets these commands, and all that you allowed for it. No file is touched.",
    facts: [{ label: "Project", text: repo, form: "line" }, ...facts],
    grantLabel: "Remove project",
    onGrant: remove,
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
  setup:
    "in each new worktree before its agent starts, whoever starts it, and again when a worktree has to be set up anew",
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
export function sealedSwitch(
  set: (args: { enabled: boolean }) => Promise<unknown>,
  question: { title: string; body: string; grantLabel: string },
): (enabled: boolean) => void {
  return (enabled) => {
    const save = () => set({ enabled });
    if (enabled) ask({ ...question, facts: [], onGrant: save });
    else attempt(save());
  };
}

export const setAssistiveGrants = sealedSwitch((args) => call("settings.assistiveGrants", args), {
  title: "Let assistive tools grant requests?",
  body: "A screen reader's press on a grant button will count as your click. So will a press " +
    "by any other program that can use your system's accessibility interface.",
  grantLabel: "Allow assistive tools",
});
