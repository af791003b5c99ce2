import type { Agent } from "../../core/agents/agent.ts";
import { requireFreeName } from "../../core/git/branch_name.ts";
import { Fetches } from "../../core/git/fetches.ts";
import type { Git } from "../../core/git/git.ts";
import { isOpen } from "../../core/git/pull_request.ts";
import { remotesOf } from "../../core/git/remote.ts";
import { defaultBranch, localBranches } from "../../core/git/repository.ts";
import { pullRequestIn } from "../../core/store/agent_records.ts";
import type { ShipHost } from "./host.ts";
import { refusal, REFUSALS } from "./refusals.ts";
import { openForkPull } from "./upstream.ts";

/** Every branch's name, here and where `branch` is pushed, but its own. */
export async function takenNames(git: Git, branch: string): Promise<string[]> {
  const remote = (await remotesOf(git, branch))?.push;
  const lists = await Promise.all([
    localBranches(git),
    remote ? new Fetches(git).names(remote) : [],
  ]);
  return lists.flat().filter((name) => name && name !== branch);
}

/** Its upstream went by the old name, so it has none until the next push. */
export async function renameBranch(
  git: Git,
  agent: Agent,
  { from, to }: { from: string; to: string },
): Promise<void> {
  await git.text(["branch", "--move", "--", from, to], {
    causes: [[/already exists|exists; cannot create/, REFUSALS["branch-taken"]]],
  });
  const { madeBranch } = agent.record;
  agent.observe({ branch: to, madeBranch: madeBranch === from ? to : madeBranch });
  await git.ask(["branch", "--unset-upstream", "--", to]);
}

export async function renameStep(
  { agents, projects }: ShipHost,
  agent: Agent,
  name: string,
): Promise<void> {
  const { git, branch, base } = await projects.onBranch(agent, { mayBeMerging: true });
  if (name === branch) return;
  const isBase = branch === base || branch === (await defaultBranch(git)).branch ||
    agents.all.some(({ record }) => record.repo === agent.record.repo && record.base === branch);
  if (isBase) throw refusal("rename-base");
  if (isOpen(pullRequestIn(agent.record)) && !openForkPull(agent.record)) {
    throw refusal("rename-open");
  }
  requireFreeName(name, await takenNames(git, branch));
  await renameBranch(git, agent, { from: branch, to: name });
}
