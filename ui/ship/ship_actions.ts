/** Getting an agent's work out. The daemon asks through a sheet before a commit, merge or push. */
import type { AgentState, Result } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { refusal } from "../../lib/core/refusals.ts";
import { archiveAction } from "../archive/archive_actions.ts";
import { call, codeOf } from "../link/daemon.ts";
import type { Action, ButtonAction } from "../model/action.ts";
import { whileBusy } from "../model/busy.ts";
import { overlay, selected, showAgent } from "../model/navigation.ts";
import { attempt, dismissFailures, note, warn } from "../model/toasts.ts";
import type { IconName } from "../style/icons.ts";
import { stopPreparing } from "./form_sheet.tsx";
import { countChecks, openPullRequest, staleWords } from "./marks.ts";
import { expectChecks } from "./refresh.ts";

/** The failures that the "git" terminal explains. */
const SHOWN_IN_TAB = /^(hook-failed|push-(failed|declined|secret|large-file))$/;

export function shipSteps(agent: AgentState) {
  const { id, marks } = agent;
  const base = visible(marks?.newBase ?? agent.base);
  const pullRequest = openPullRequest(marks);
  const action = (
    [key, icon, short, label = short]: [string, IconName, string, string?],
    run: () => unknown,
  ): ButtonAction => ({ id: key, icon, short, label, run });
  /** `work` resolves with what to say. */
  const step = (word: string, work: () => Promise<string | null>) => () =>
    attempt(whileBusy(id, word, async () => {
      const said = await work();
      if (said) note(said);
    }));
  const formStep = (word: string, work: () => Promise<string | null>) =>
    step(word, () => {
      overlay.value = { kind: "preparing" };
      return work().finally(stopPreparing).catch((error) => {
        // A daemon from before an upgrade wants the text with the request.
        if (codeOf(error) === "bad-argument") throw refusal("unknown-command");
        if (!SHOWN_IN_TAB.test(codeOf(error)) || selected.value?.id !== id) throw error;
        showAgent(id, "git");
        return null;
      });
    });
  const asking = (said: string, send: () => Promise<{ waitsFor: string | null } | null>) =>
    step("Sending…", async () => {
      const waitsFor = (await send())?.waitsFor;
      return waitsFor ? `Queued. ${waitsFor}` : said;
    });
  function pushed({ pullRequest, problem }: Result<"ship.push">): string | null {
    if (problem) warn(`Pushed. ${problem}`);
    else expectChecks(id);
    return problem
      ? null
      : pullRequest
      ? `Pushed to pull request #${pullRequest.number}.`
      : "Pushed.";
  }
  const opens = !pullRequest && marks?.remote.isGitHub;
  const mustUpdate = opens && marks.wasSquashed && !marks.merged;

  return {
    commit: {
      ...action(
        ["commit", "commit", "Commit", "Commit…"],
        formStep("Committing…", () => call("ship.commit", { id }).then(() => "Committed.")),
      ),
      chord: "s",
    },
    both: action(
      ["commit-and-push", "push", "Commit and push", "Commit and push…"],
      formStep("Pushing…", () => call("ship.commitAndPush", { id }).then(pushed)),
    ),
    push: {
      ...action(
        mustUpdate
          ? [
            "push",
            "push",
            "New pull request",
            `Update from ${base}, then push a new pull request…`,
          ]
          : opens
          ? [
            "push",
            "push",
            marks.unpushed ? "Push" : "Open a pull request",
            "Push and open a pull request…",
          ]
          : ["push", "push", "Push", "Push…"],
        formStep("Pushing…", async () => {
          if (mustUpdate) await call("ship.update", { id });
          return pushed(await call("ship.push", { id }));
        }),
      ),
      chord: "p",
    },
    update: action(
      ["update", "behind", "Update", `Update from ${base}`],
      step("Updating…", async () => {
        const { changed, newBase = agent.base, from = [newBase] } = await call("ship.update", {
          id,
        });
        return changed
          ? `Merged ${visible(from.join(" and "))} into the branch.`
          : `The branch has all of ${visible(newBase)}.`;
      }),
    ),
    bringIn: action(
      ["bring-in", "behind", "Bring in commits", "Bring in others' commits"],
      step(
        "Updating…",
        async () =>
          (await call("ship.bringIn", { id })).changed
            ? "Brought in the commits that others pushed."
            : "The branch has all that was pushed to it.",
      ),
    ),
    merge: action(
      ["merge", "merge", "Merge", `Merge into ${visible(marks?.localBase ?? "the base")} locally…`],
      step("Merging…", async () => {
        const into = (await call("ship.merge", { id }))?.into;
        return into ? `Merged into your ${visible(into)}.` : "Merged.";
      }),
    ),
    ready: action(
      ["mark-ready", "pull", "Mark ready", "Mark the pull request ready…"],
      step("Marking…", () => call("ship.markReady", { id }).then(() => "It is ready for review.")),
    ),
    mergeThere: action(
      ["merge-pull-request", "merge", "Merge", "Merge the pull request…"],
      step("Merging…", () => call("ship.mergePullRequest", { id }).then(() => "Merged on GitHub.")),
    ),
    resolve: action(
      ["resolve", "send", "Ask to resolve", "Ask the agent to resolve conflicts"],
      asking("Asked the agent to resolve the conflicts.", () => call("ship.askToResolve", { id })),
    ),
    checks: action(
      ["send-checks", "send", "Send failing checks", "Send failing checks to the agent"],
      asking("Sent the failing checks to the agent.", () => call("ship.sendChecks", { id })),
    ),
    output: action(
      ["send-output", "send", "Send the output to the agent"],
      asking("Sent the output to the agent.", () => call("ship.sendOutput", { id })),
    ),
    propose: action(
      ["propose", "send", "Ask the agent to write the commit and PR"],
      asking(
        "Asked the agent. Its text will be in the dialogs.",
        () => call("ship.askToPropose", { id }),
      ),
    ),
    comments: action(
      ["reviewers-comments", "message", "Read comments", "Show reviewers' comments"],
      () => showAgent(id, "changes"),
    ),
    rename: action(
      ["rename-branch", "branch", "Rename branch…"],
      () => overlay.value = { kind: "branch", id },
    ),
    details: action(
      ["pull-request", "pull", "Pull request", "Show the pull request and its checks"],
      () => overlay.value = { kind: "pull-request", id },
    ),
    refresh: action(["refresh", "refresh", "Check the remote now"], () => attempt(checkRemote(id))),
    archive: { ...archiveAction(agent), short: "Archive" },
  };
}

async function checkRemote(id: string): Promise<void> {
  dismissFailures();
  const answer = await call("marks.refresh", { id, remote: true });
  if (answer?.marks === null) {
    warn("Pond cannot read this worktree, so it did not check the remote.");
  } else if (answer?.marks.remote.problem) warn(staleWords(answer.marks.remote));
  else note("Checked the remote.");
}

/** What the work most likely needs next, or null if it needs nothing. */
export function nextStep(agent: AgentState): ButtonAction | null {
  const { marks } = agent;
  if (!marks) return null;
  const steps = shipSteps(agent);
  const pullRequest = openPullRequest(marks);
  const hasConflict = marks.conflictsWithBase || marks.conflictsWithIncoming;
  if (marks.isMerging) return steps.commit;
  if (marks.uncommitted > agent.unticked) {
    const mayPush = marks.unpushed !== null && !marks.incoming && !marks.wasSquashed &&
      !hasConflict;
    return mayPush ? steps.both : steps.commit;
  }
  if (marks.merged) return steps.archive;
  if (hasConflict) return steps.resolve;
  if (marks.incoming > 0) return steps.bringIn;
  if (marks.ahead === 0) return null;
  if (marks.unpushed === null) return steps.merge;
  if (marks.unpushed > 0) return steps.push;
  if (!pullRequest) return marks.remote.isGitHub ? steps.push : null;
  if (countChecks(marks, "failing") > 0) return steps.checks;
  if (pullRequest.state === "draft") return steps.ready;
  if (pullRequest.decision === "changes-requested") return steps.comments;
  const waits = pullRequest.decision === "review-required" || countChecks(marks, "pending") > 0;
  return waits ? steps.details : steps.mergeThere;
}

/** Marks can be stale, so a step that may have nothing to do is still offered, and says so. */
export function shipActions(agent: AgentState): Action[] {
  const { marks } = agent;
  const steps = shipSteps(agent);
  const state = openPullRequest(marks)?.state;
  const hasRemote = marks?.unpushed !== null;
  return [
    steps.commit,
    steps.push,
    hasRemote && steps.both,
    steps.propose,
    steps.update,
    hasRemote && steps.bringIn,
    steps.merge,
    state === "draft" && steps.ready,
    state === "open" && steps.mergeThere,
    (marks?.conflictsWithBase || marks?.conflictsWithIncoming) && steps.resolve,
    countChecks(marks, "failing") > 0 && steps.checks,
    agent.gitFailure && steps.output,
    marks?.pullRequest && steps.details,
    steps.rename,
    hasRemote && steps.refresh,
  ].filter((step) => !!step);
}
