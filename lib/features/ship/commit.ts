/** The one place that commits. The index changes only once the commit is made. */
import { existsSync } from "node:fs";
import { delay } from "../../base/async/deadline.ts";
import { smallText } from "../../base/files.ts";
import { clean } from "../../base/text/outside.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { withPrograms } from "../../core/agents/allow_programs.ts";
import { type AgentLogin, loginOf } from "../../core/agents/from_checkout.ts";
import type { Git } from "../../core/git/git.ts";
import { repositoriesLeftOut } from "../../core/git/other_repositories.ts";
import type { Position } from "../../core/git/position.ts";
import {
  adoptStaged,
  changedPaths,
  indexEntries,
  onCopy,
  resetStaged,
  stageAside,
} from "../../core/git/staging.ts";
import { unfinishedOperation } from "../../core/git/worktree.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import type { ShipForm, Texts } from "./api.ts";
import { checkStaged } from "./filter_guard.ts";
import { type Answer, splitMessage } from "./forms.ts";
import type { GitTabs } from "./git_tab.ts";
import type { ShipHost } from "./host.ts";
import { type Programs, programsFor } from "./programs.ts";
import { isRefusal, refusal, REFUSALS } from "./refusals.ts";

const LOCK_TRIES = 20;
const LOCK_REST_MS = 100;

export interface CommitPlan {
  position: Position & { git: Git; branch: string };
  /** Holds a copy of the index, in which every change is staged as `tree`. */
  folder: string;
  tree: string;
  files: ShipForm["files"];
  isMerge: boolean;
  /** The files that git still counts as in conflict. */
  resolved: string[];
  repositories: string[];
  unfiltered: string[];
  login: AgentLogin;
  programs: Programs;
  suggested: Texts;
}

export async function planCommit(
  host: ShipHost,
  agent: Agent,
  { folder, asker }: { folder: string; asker: Asker },
): Promise<CommitPlan> {
  await withPrograms(host, await host.projects.worktreeOf(agent), asker);
  const position = await host.projects.onBranch(agent, { mayBeMerging: true });
  const { git, head, others } = position;
  const isMerge = await unfinishedOperation(git) === "merge";
  const { tree, files } = await stageAside(git, head, folder);
  const repositories = await repositoriesLeftOut(git);
  if (files.length === 0 && !isMerge) {
    throw refusal(repositories.length > 0 ? "only-other-repositories" : "nothing-to-commit");
  }
  const resolved = await resolvedFiles(git, tree);
  // Leaving out a tracked file would silently undo the other side's change to it.
  const tracked = new Set(isMerge ? await git.list(["ls-files", "-z", `--with-tree=${head}`]) : []);
  const unfiltered = await checkStaged(git, { head, tree });
  const login = await loginOf(host, agent);
  const isFirst = !await git.text(["rev-list", "-1", head, "--not", ...others, "--"]);
  const prepared = isMerge && smallText(`${(await git.folders()).own}/MERGE_MSG`);
  return {
    position,
    folder,
    tree,
    files: files.map((path) => ({ path, mayLeaveOut: !tracked.has(path) })),
    isMerge,
    resolved,
    repositories,
    unfiltered,
    login,
    programs: await programsFor(host, agent, { git, login, action: "commit" }),
    suggested: splitMessage(
      prepared ? clean(prepared.replace(/^#.*/gm, "")) : isFirst ? agent.record.title : "",
    ),
  };
}

async function resolvedFiles(git: Git, tree: string): Promise<string[]> {
  const entries = await git.list(["ls-files", "-z", "--unmerged"]);
  const paths = new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)));
  if (paths.size === 0) return [];
  const args = ["grep", "-lzIE", "--no-color", "^(<{7,}|>{7,}) ", tree, "--", ...paths];
  if (await git.text(args, { alsoAccept: 1 })) throw refusal("conflict-markers");
  return [...paths];
}

/** Resolves with the new commit, or with null if a hook made it differ from what was shown. */
export async function makeCommit(
  host: ShipHost & { gitTabs: GitTabs },
  agent: Agent,
  plan: CommitPlan,
  { texts, leftOut }: Answer,
): Promise<string | null> {
  const { folder, login, programs, position: { branch, head } } = plan;
  const { git, ...now } = await host.projects.onBranch(agent, { mayBeMerging: true });
  const isMerge = await unfinishedOperation(git) === "merge";
  if (now.branch !== branch || now.head !== head || isMerge !== plan.isMerge) {
    throw refusal("branch-moved");
  }
  const { digest } = await programsFor(host, agent, { git, login, action: "commit" });
  if (digest !== programs.digest) throw refusal("changed-meanwhile");
  const tree = leftOut.length > 0 ? await treeWithout(git, plan, leftOut) : plan.tree;
  if (existsSync(`${(await git.folders()).own}/index.lock`)) throw refusal("git-locked");

  await programs.noteRun();
  const hasMoved = async () => await git.text(["rev-parse", "HEAD"]) !== head;
  await host.gitTabs.run(agent, {
    git,
    programs,
    args: ["commit", "--quiet", "--cleanup=whitespace", "--file=-"],
    options: {
      ...onCopy(folder),
      input: `${texts.subject}\n\n${texts.body}\n`,
      otherwise: REFUSALS["commit-failed"],
    },
  }).catch(async (error) => {
    // A post-commit hook can be stopped, or run out of time, with the commit made.
    if (!isRefusal(error, "hooks-stopped", "git-timeout") || !await hasMoved()) throw error;
    agent.warn("The commit was made, but a hook that runs after it did not finish.");
  });
  await renewIndex(git, folder, leftOut).catch(() =>
    agent.warn(
      "The commit was made, but git's index could not be brought up to it. Run `git reset` in the Shell tab, which changes no file.",
    )
  );
  const [commit, ...made] = (await git.text(["rev-parse", "HEAD", "HEAD^", "HEAD^{tree}"])).split(
    "\n",
  );
  return made.join() === [head, tree].join() ? commit : null;
}

async function treeWithout(git: Git, plan: CommitPlan, paths: string[]): Promise<string> {
  const { folder, files, isMerge, position: { head } } = plan;
  if (paths.length === files.length && !isMerge) throw refusal("all-left-out");
  const listing = await git.bytes(["ls-tree", "-r", "-z", head]);
  const entries = listing.toString("latin1").split("\0");
  const tree = await resetStaged(git, folder, { paths, entries });
  const kept = await changedPaths(git, head, tree);
  if (kept.length !== files.length - paths.length) throw refusal("left-out-clash");
  return tree;
}

/** A file that was left out stays staged as far as it was. */
async function renewIndex(git: Git, folder: string, paths: string[]): Promise<void> {
  if (paths.length > 0) await resetStaged(git, folder, { paths, entries: await indexEntries(git) });
  for (let tries = 1;; tries++) {
    try {
      return await adoptStaged(git, folder);
    } catch (error) {
      if (!isRefusal(error, "git-locked") || tries === LOCK_TRIES) throw error;
      await delay(LOCK_REST_MS);
    }
  }
}
