import { makeParents } from "../../base/files.ts";
import { AGENT_MARK } from "../../os/process/environment.ts";
import { attachWorktree, fillWorktree, isFilled } from "../git/fill.ts";
import { applyFilters, isFilterWithheld } from "../git/filters.ts";
import type { Git } from "../git/git.ts";
import { copyHookFolder } from "../git/hook_folder.ts";
import { openWorktree } from "../git/worktree.ts";
import { isRefusal } from "../refusals.ts";
import type { Asker } from "../sheets/sheets.ts";
import type { Agent } from "./agent.ts";
import { askAboutPrograms } from "./allow_programs.ts";
import type { LifecycleHost } from "./host.ts";
import { quoted } from "./quoted.ts";

/** Puts the agent's worktree in place with all its files, from whatever state it was left in. */
export async function readyWorktree(
  host: LifecycleHost,
  agent: Agent,
  { project, asker, isStarting }: { project: Git; asker: Asker; isStarting?: true },
): Promise<Git> {
  const { adopted, repo, branch } = agent.record;
  if (!adopted) {
    await host.hooks.run("beforeWorktree", agent, project);
    await host.projects.inTurn(
      repo,
      () => attachWorktree(project, { path: agent.worktree, branch }),
    );
  }
  let worktree = await openWorktree(project, agent.worktree);
  const hasFiles = Boolean(adopted) || await isFilled(worktree);
  if (isFilterWithheld(worktree) && (isStarting || !hasFiles)) {
    worktree = await askAboutPrograms(host, worktree, asker).catch((error) => {
      // An agent that has its files can work on without Pond's git running the filter.
      if (hasFiles && isRefusal(error, "git-programs", "denied")) return worktree;
      throw error;
    });
  }
  if (worktree.programs?.isAllowed === false) {
    agent.warn(
      "This repository's git configuration names programs that you have not allowed, so Pond fetches, compares and merges without them. Start an agent from the window to be asked again.",
    );
  }
  if (hasFiles) await applyFilters(worktree);
  else {
    for (const path of await fillWorktree(project, worktree, { [AGENT_MARK]: agent.id })) {
      agent.warn(
        `The submodule ${
          quoted(path)
        } has a git filter of its own, which its copy in the worktree lacks. Its files there are as git stores them, perhaps encrypted, and a commit there is not filtered. Set the filter up in that folder, as with \`git-crypt unlock\`.`,
      );
    }
    agent.needSetup();
    if (!agent.record.isForeign) await copyHookFolder(project, worktree);
  }
  return worktree;
}

/** A CLI keeps its conversation by the folder that it ran in, so a missing one is made. */
export async function readySubfolder(agent: Agent): Promise<void> {
  const { subfolder } = agent.record;
  if (!subfolder || agent.workingFolder !== agent.worktree) return;
  agent.warn(
    await makeParents(agent.worktree, `${subfolder}/`)
      ? `The worktree had no ${subfolder}, so the agent starts in an empty folder of that name.`
      : `${subfolder} is not a plain folder in the worktree, so the agent starts at the top.`,
  );
}
