/** What the owner does to an open pull request. Each acts on what GitHub says now, after a sheet. */
import type { Agent } from "../../core/agents/agent.ts";
import { uncommittedFiles } from "../../core/git/diff.ts";
import type { MergeMethod } from "../../core/git/github.ts";
import { listCommits } from "../../core/git/position.ts";
import { commitOf } from "../../core/git/repository.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import type { ShipHost } from "./host.ts";
import { mergeThereQuestion, readyQuestion } from "./questions.ts";
import { refusal } from "./refusals.ts";
import type { RemoteKeeper } from "./remote_keeper.ts";

type Host = ShipHost & { remotes: RemoteKeeper };

export async function markReady(host: Host, agent: Agent, asker: Asker): Promise<void> {
  const { github, pullRequest } = await host.remotes.openPullRequest(agent);
  if (pullRequest.state !== "draft") return;
  await host.sheets.ask(readyQuestion(agent.record, pullRequest, github.slug), asker);
  await github.markReady(pullRequest);
}

export async function mergeOnGitHub(host: Host, agent: Agent, asker: Asker): Promise<void> {
  const { github, pullRequest } = await host.remotes.openPullRequest(agent);
  if (pullRequest.state === "draft") throw refusal("still-draft");
  if (pullRequest.hasConflicts) throw refusal("conflicts-there");
  await host.remotes.fetch(agent).catch(() => {});
  const git = await host.projects.worktreeOf(agent);
  const theirs = await commitOf(git, pullRequest.commit);
  const [methods, uncommitted, unpushed, unseen] = await Promise.all([
    github.mergeMethods(),
    uncommittedFiles(git, host.home.scratch),
    theirs ? listCommits(git, "HEAD", [theirs]) : null,
    theirs ? listCommits(git, theirs, ["HEAD"]) : null,
  ]);
  if (methods.length === 0) throw refusal("gh-not-mergeable");
  const facts = { repository: github.slug, methods, uncommitted, unpushed, unseen };
  const method = await host.sheets.ask(mergeThereQuestion(agent.record, pullRequest, facts), asker);
  // GitHub itself checks only the commit.
  const now = await github.pullRequest(pullRequest.number);
  if (now.base !== pullRequest.base) throw refusal("gh-moved");
  await github.merge(pullRequest, method as MergeMethod);
}
