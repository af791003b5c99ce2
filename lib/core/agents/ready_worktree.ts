import { AGENT_MARK } from "../../os/process/environment.ts";
import { hasOwnFilter } from "../git/config_guard.ts";
import { attachWorktree, fillWorktree } from "../git/fill.ts";
import type { Git } from "../git/git.ts";
import { openWorktree } from "../git/worktree.ts";
import type { Agent } from "./agent.ts";
import type { LifecycleHost } from "./host.ts";

/** Puts the agent's worktree in place with all its files, from whatever state it was left in. */
export async function readyWorktree(
  host: LifecycleHost,
  agent: Agent,
  project: Git,
): Promise<Git> {
  const path = agent.worktree;
  if (agent.record.adopted) return openWorktree(project, path);
  await host.projects.inTurn(agent.record.repo, async () => {
    await host.hooks.run("beforeWorktree", agent, project);
    await attachWorktree(project, { path, branch: agent.record.branch });
  });
  const worktree = await openWorktree(project, path);
  if (!await fillWorktree(project, worktree, { [AGENT_MARK]: agent.id })) return worktree;
  agent.needSetup();
  if (hasOwnFilter(worktree.config)) {
    agent.warn(
      "The repository configures a git filter of its own, which Pond does not run. Files that use it are as git stores them; remove and check them out again in the setup command.",
    );
  }
  return worktree;
}
