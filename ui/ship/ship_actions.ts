/** Getting an agent's work out. The daemon asks through a sheet before a commit, merge or push. */
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { archiveAction } from "../archive/archive_actions.ts";
import { call } from "../link/daemon.ts";
import type { Action, ButtonAction } from "../model/action.ts";
import { whileBusy } from "../model/busy.ts";
import { overlay } from "../model/navigation.ts";
import { attempt, note } from "../model/toasts.ts";
import { countChecks, openPullRequest } from "./marks.ts";

type Step = "commit" | "push" | "update" | "merge" | "resolve" | "checks" | "archive";

export function shipSteps(agent: AgentState): Record<Step, ButtonAction> {
  const { id, marks } = agent;
  const base = visible(marks?.newBase ?? agent.base);
  const step = (word: string, work: () => Promise<string>) => () =>
    attempt(whileBusy(id, word, async () => note(await work())));
  const hasPullRequest = openPullRequest(marks) !== null;
  return {
    commit: {
      id: "commit",
      label: "Commit…",
      short: "Commit",
      icon: "commit",
      chord: "s",
      run: () => overlay.value = { kind: "commit", id },
    },
    push: {
      id: "push",
      label: hasPullRequest ? "Push…" : "Push and open a pull request…",
      short: "Push",
      icon: "push",
      chord: "p",
      run: () => overlay.value = { kind: "push", id },
    },
    update: {
      id: "update",
      label: `Update from ${base}`,
      short: "Update",
      icon: "behind",
      run: step("Updating…", async () => {
        const { changed, newBase } = await call("ship.update", { id });
        const from = newBase ? visible(newBase) : visible(agent.base);
        return changed ? `Merged ${from} into the branch.` : `The branch has all of ${from}.`;
      }),
    },
    merge: {
      id: "merge",
      label: `Merge into ${base} locally…`,
      short: "Merge",
      icon: "merge",
      run: step("Merging…", () => call("ship.merge", { id }).then(() => `Merged into ${base}.`)),
    },
    resolve: {
      id: "resolve",
      label: "Ask the agent to resolve conflicts",
      short: "Ask to resolve",
      icon: "send",
      run: step("Sending…", async () => {
        const text = `This branch conflicts with its base, \`${base}\`. Merge the newest commits ` +
          "of the base into it, from the remote too if there is one, and resolve the conflicts.";
        await call("agent.send", { id, text });
        return "Asked the agent to resolve the conflicts.";
      }),
    },
    checks: {
      id: "send-checks",
      label: "Send failing checks to the agent",
      short: "Send failing checks",
      icon: "send",
      run: step("Sending…", async () => {
        await call("ship.sendChecks", { id });
        return "Sent the failing checks to the agent.";
      }),
    },
    archive: { ...archiveAction(agent), short: "Archive" },
  };
}

/** What the work most likely needs next, or null if it needs nothing. */
export function nextStep(agent: AgentState): ButtonAction | null {
  const { marks } = agent;
  const steps = shipSteps(agent);
  if (!marks) return null;
  if (marks.uncommitted > 0) return steps.commit;
  if (marks.merged) return steps.archive;
  if (marks.conflictsWithBase) return steps.resolve;
  if (marks.ahead === 0) return null;
  if (marks.unpushed === null) return steps.merge;
  if (marks.unpushed > 0) return steps.push;
  return countChecks(marks, "failing") > 0 ? steps.checks : null;
}

/** Marks can be stale, so a step that may have nothing to do is still offered, and says so. */
export function shipActions(agent: AgentState): Action[] {
  const { id, marks } = agent;
  const { commit, push, update, merge, resolve, checks } = shipSteps(agent);
  const details: Action = {
    id: "pull-request",
    label: "Show the pull request and its checks",
    icon: "pull",
    run: () => overlay.value = { kind: "pull-request", id },
  };
  const refresh: Action = {
    id: "refresh",
    label: "Check the remote now",
    icon: "refresh",
    run: async () => {
      if (await attempt(call("marks.refresh", { id, remote: true }))) note("Checked the remote.");
    },
  };
  return [
    commit,
    push,
    update,
    merge,
    ...marks?.conflictsWithBase ? [resolve] : [],
    ...countChecks(marks, "failing") > 0 ? [checks] : [],
    ...marks?.pullRequest ? [details] : [],
    ...marks?.unpushed === null ? [] : [refresh],
  ];
}
