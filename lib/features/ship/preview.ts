/** An agent's pull request as it is, or as a push would open it. */
import { cleanLine } from "../../base/text/outside.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { listCommits, positionOf } from "../../core/git/position.ts";
import { isOpen } from "../../core/git/pull_request.ts";
import { pullRequestIn } from "../../core/store/agent_records.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { Forms } from "./forms.ts";
import type { ShipHost } from "./host.ts";
import { refusal } from "./refusals.ts";
import type { RemoteKeeper } from "./remote_keeper.ts";
import { describeWork } from "./suggestions.ts";

type Sources = Pick<ShipHost, "projects"> & { forms: Forms; remotes: RemoteKeeper };

export async function preview(
  { projects, forms, remotes }: Sources,
  agent: Agent,
  { isByAgent }: { isByAgent: boolean },
) {
  const git = await projects.worktreeOf(agent);
  // An agent gets GitHub's last answer, so that it cannot use up the owner's requests there.
  const asks = !isByAgent || (agent.record.pullRequest && !remotes.wholeOf(agent));
  const problem = asks &&
    await remotes.askGitHub(agent).then(() => null, (error) => failureOf(error).message);
  const position = await positionOf(git, agent.record);
  const { head, others, branch, base, remote } = position;
  if (!branch) throw refusal("detached");
  const listed = await listCommits(git, head, others);
  const there = remotes.wholeOf(agent);
  const { title } = there && (isOpen(there) || there.commit === head)
    ? { title: cleanLine(there.title) }
    : { ...await describeWork(git, position, agent.record), ...forms.written(agent) };
  const pullRequest = pullRequestIn(agent.record);
  return {
    title: title || agent.record.title,
    branch,
    base,
    remote,
    ...listed,
    pullRequest,
    warnings: problem && pullRequest
      ? [`The pull request's title and state may be out of date. ${problem}`]
      : [],
  };
}
