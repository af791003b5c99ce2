/** What an agent runs as, and the owner's click that anything looser takes. */
import type { Choices, PermissionMode, Project } from "../../lib/apps/daemon/api.ts";
import { isLooser, MODE_NAMES, nearestMode } from "../../lib/core/settings/permission_modes.ts";
import { call } from "../link/daemon.ts";
import { ask } from "../model/sheets.ts";
import { state } from "../model/state.ts";
import { attempt } from "../model/toasts.ts";

/** Choices with none left out. */
export interface Chosen {
  cli: string;
  model: string | null;
  effort: string | null;
  mode: PermissionMode;
  contained: boolean;
}

export const MODE_MEANINGS: Record<PermissionMode, string> = {
  "manual": "It asks before it edits files or runs most commands.",
  "plan": "It reads and plans, and changes nothing until you approve.",
  "accept-edits":
    "It edits files in its worktree without asking, and still asks before most commands. Codex runs those that its sandbox allows.",
  "auto":
    "In Claude Code's own mode Auto, a model approves most actions in your place. Codex edits and runs sandboxed commands unasked.",
  "claude-default": "Your own Claude Code settings decide what it asks.",
};

export function cliNamed(id: string | null | undefined) {
  const { clis } = state.value;
  return clis.find((cli) => cli.id === id) ?? clis[0];
}

/** What a new agent gets. Without a project, it is that of one which is yet to be added. */
export function chosenIn(project: Project | undefined, choices: Choices = {}): Chosen {
  const usual = cliNamed(project?.defaults.cli);
  const cli = choices.cli ? cliNamed(choices.cli) : usual;
  const own = cli === usual ? project?.defaults : undefined;
  const { model = own?.model ?? null, effort = own?.effort ?? null } = choices;
  const mode = nearestMode(choices.mode ?? project?.permissionMode ?? "manual", cli.modes);
  const { contained = project?.defaults.contained ?? false } = choices;
  return { cli: cli.id, model, effort, mode, contained };
}

/** Only what differs, as a request names it. */
export function changesFrom(before: Chosen, after: Chosen): Choices {
  const changed = Object.entries(after).filter(([name, value]) =>
    value !== before[name as keyof Chosen]
  );
  return Object.fromEntries(changed);
}

/** Runs `job` at once, or after a sheet if `after` allows more than `before`. */
export function afterGrant(
  { before, after }: Record<"before" | "after", Pick<Chosen, "mode" | "contained">>,
  { title, about, grantLabel }: { title: string; about: [string, string]; grantLabel: string },
  job: () => Promise<unknown>,
): void {
  // Manual is the safe value, so it takes no sheet even after Plan.
  const asksLess = isLooser(after.mode, before.mode) && isLooser(after.mode, "manual");
  const isLifted = before.contained && !after.contained;
  if (!asksLess && !isLifted) return void attempt(job());
  const reach = after.contained
    ? "The kernel keeps its commands in its worktree."
    : "It is not contained, so what it runs can reach all that you can.";
  const facts = [about, ["Mode", MODE_NAMES[after.mode]], [
    "Contained",
    after.contained ? "Yes" : "No",
  ]];
  ask({
    title,
    body: `${MODE_MEANINGS[after.mode]} ${reach}`,
    facts: facts.map(([label, text]) => ({ label, text, form: "line" })),
    grantLabel,
    onGrant: job,
  });
}

/** `path` is any folder of the project, which need not be listed yet. */
export function setDefaults(
  path: string,
  { before, after, onSaved }: { before: Chosen; after: Chosen; onSaved?(): void },
): void {
  const words = {
    title: "Give this project's agents more by default?",
    about: ["Project", path] as [string, string],
    grantLabel: "Change the defaults",
  };
  afterGrant({ before, after }, words, async () => {
    const { repo } = await call("project.add", { repo: path });
    const { mode, contained } = changesFrom(before, after);
    const { cli, model, effort } = after;
    await call("settings.defaults", { repo, cli, model, effort, contained });
    if (mode) await call("settings.permissionMode", { repo, mode });
    onSaved?.();
  });
}
