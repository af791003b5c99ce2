/** The one place that pushes. */
import type { Failure } from "../../base/refusal.ts";
import { ObjectId, RefName } from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { type AgentLogin, loginOf } from "../../core/agents/from_checkout.ts";
import { withDropped } from "../../core/git/dropped.ts";
import { Fetches } from "../../core/git/fetches.ts";
import { type Git, type GitOptions, REMOTE_CAUSES } from "../../core/git/git.ts";
import { GitHub } from "../../core/git/github.ts";
import { type Commits, listCommits, type Position } from "../../core/git/position.ts";
import { isOpen, type WholePullRequest } from "../../core/git/pull_request.ts";
import { remotesOf } from "../../core/git/remote.ts";
import { renewBase } from "../../core/git/renew_base.ts";
import { commitOf, defaultBranch, isAncestor } from "../../core/git/repository.ts";
import { setUpstream } from "../../core/git/worktree.ts";
import { pullRequestIn } from "../../core/store/agent_records.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { Texts } from "./api.ts";
import { type Destination, destinationOf, forkRemote, type Remote } from "./destination.ts";
import { checkCommits } from "./filter_guard.ts";
import type { GitTabs } from "./git_tab.ts";
import type { ShipHost } from "./host.ts";
import { isRefusal, refusal, REFUSALS } from "./refusals.ts";
import { renameBranch, takenNames } from "./rename.ts";
import { describeWork } from "./suggestions.ts";
import { fetchUpstream, openForkPull, upstreamOf } from "./upstream.ts";

const BASE_TIMEOUT_MS = 10_000;

/** What a remote says is matched before git's own causes, whose words it may use for anything. */
const CAUSES: [RegExp, Failure][] = [
  [/\[rejected\].*\((non-fast-forward|fetch first)\)/, REFUSALS["push-diverged"]],
  [/GH009|cannot contain secrets|secrets? (was |were )?detected/i, REFUSALS["push-secret"]],
  [/GH001:|exceeds GitHub's file size limit/, REFUSALS["push-large-file"]],
  [/GH007|publish a private email/, REFUSALS["push-private-email"]],
  [/without .?workflows?.? (scope|permission)/, REFUSALS["push-workflow"]],
  [/\[remote rejected\]/, REFUSALS["push-declined"]],
  [/Permission to \S+ denied|Write access to repository not granted/, REFUSALS["push-access"]],
  ...REMOTE_CAUSES,
  [/^remote: /m, REFUSALS["push-failed"]],
];

export interface PushPlan {
  position: Position & { git: Git; branch: string };
  remote: Remote;
  /** The branch's name there. */
  branch: string;
  destination: Destination;
  login: AgentLogin;
  /** Where a pull request is to be opened, if one is. */
  opening: { github: GitHub; base: string } | null;
  existing: WholePullRequest | null;
  isGitHub: boolean;
  commits: Commits;
  dropped: Commits;
  /** What the remotes have already. */
  published: string[];
  unfiltered: string[];
  suggested: Texts;
  taken: string[];
}

/** With `isAfterCommit`, a commit is to be made first, so the branch need have none yet. */
export async function planPush(
  host: ShipHost,
  agent: Agent,
  { isAfterCommit = false } = {},
): Promise<PushPlan> {
  // The sheet goes by what the remote has now. One that is away fails the push itself.
  const isAnswering = await renewBase(
    await host.projects.worktreeOf(agent),
    agent.record.base,
    BASE_TIMEOUT_MS,
  )
    .then(() => true, () => false);
  const position = await host.projects.onBranch(agent, { mayBeMerging: isAfterCommit });
  const { git, branch, base, head, others, baseRemote, landed } = position;
  if (!position.remote) throw refusal("no-remote");
  const defaultName = (await defaultBranch(await host.projects.of(agent))).branch;
  if (branch === base || branch === defaultName) throw refusal("push-base");
  // A base that was never pushed, or has been deleted there, cannot take a pull request.
  const theirs = (await remotesOf(git))!.base;
  const isBaseThere = baseRemote &&
    (base === defaultName || await new Fetches(git).has(theirs, base));
  const into = isBaseThere ? base : defaultName;
  // The owner's own unpushed commits on the base leave with the branch, so they are listed too.
  const theirBase = await commitOf(git, `refs/remotes/${theirs}/${into}`);
  const without = theirBase ? [theirBase] : others;
  const commits = await listCommits(git, head, without);
  const wasSquashed = landed && theirBase && await isAncestor(git, landed.as, theirBase);
  const isEmpty = commits.commits.length === 0 || (wasSquashed && landed.commit === head);
  if (isEmpty && !isAfterCommit) throw refusal("nothing-to-ship");
  const published = [`--remotes=${position.remote}`, `--remotes=${theirs}`];
  const unfiltered = await checkCommits(git, { head, without: published });

  const github = await GitHub.of(git);
  const pull = openForkPull(agent.record);
  const found = pull
    ? await github?.pullRequest(pull)
    : await github?.find(branch).catch(() => undefined);
  const existing = isOpen(found) ? found! : null;
  if (pull && !existing) throw refusal("pull-request-over");
  // With GitHub away, what it last said stands.
  const hasOne = found === undefined ? isOpen(pullRequestIn(agent.record)) : existing !== null;
  const opening = github && !hasOne ? { github, base: into } : null;
  if (opening && wasSquashed) throw refusal("push-after-squash");

  const upstream = (await upstreamOf(git, agent.record, branch))!;
  const isThere = isAnswering ? await fetchUpstream(git, upstream).catch(() => null) : null;
  const isMerging = isAfterCommit && await isAncestor(git, upstream.to, "MERGE_HEAD");
  if (isThere && !isMerging && !await isAncestor(git, upstream.to, head)) {
    throw refusal("push-diverged");
  }

  const remote = pull
    ? await forkRemote(git, existing!, theirs)
    : { name: position.remote, config: [] };
  const login = await loginOf(host, agent);
  const mayRename = isThere === false && !hasOne;
  return {
    position,
    remote,
    branch: pull ? existing!.head!.branch : branch,
    destination: await destinationOf(host, agent, { git, remote, login }),
    login,
    opening,
    existing,
    isGitHub: github !== null,
    ...await withDropped(git, position, commits, without),
    published,
    unfiltered,
    suggested: {
      ...mayRename ? { branch } : {},
      ...opening ? await describeWork(git, position, agent.record) : {},
    },
    taken: mayRename ? await takenNames(git, branch) : [],
  };
}

/** Pushes `commit` as planned, after giving the branch the `name` that the owner chose. */
export async function makePush(
  host: ShipHost & { gitTabs: GitTabs },
  agent: Agent,
  plan: PushPlan,
  { commit, name = plan.branch }: { commit: string; name?: string },
): Promise<void> {
  const { remote, login, destination } = plan;
  const { programs } = destination;
  const git = await host.projects.worktreeOf(agent);
  const now = await destinationOf(host, agent, { git, remote, login });
  if (JSON.stringify(now) !== JSON.stringify(destination)) throw refusal("changed-meanwhile");
  await programs.noteRun();
  const isFork = remote.config.length > 0;
  const hasUpstream = name === plan.branch && git.setting(`branch.${name}.merge`);
  if (name !== plan.branch) await renameBranch(git, agent, { from: plan.branch, to: name });
  // Before the push, so that a plain `git push` in the Shell tab works after a failure too.
  if (!isFork && !hasUpstream) await setUpstream(git, name, remote.name);

  // The refspec is a commit's id and one branch, so it has no room for a + or a pattern.
  const refspec = `${ObjectId.parse(commit)}:refs/heads/${RefName.parse(name)}`;
  const narrow = ["--no-follow-tags", "--recurse-submodules=no", "--receive-pack=git-receive-pack"];
  const args = (...flags: string[]) => ["push", ...narrow, ...flags, "--", remote.name, refspec];
  const options: GitOptions = {
    // An empty value clears the options that would be sent to the server.
    config: [...remote.config, [`remote.${remote.name}.mirror`, "false"], ["push.pushOption", ""]],
    causes: CAUSES,
    otherwise: REFUSALS["push-failed"],
  };
  const upstream = (await upstreamOf(git, agent.record, isFork ? plan.position.branch : name))!;
  await host.gitTabs.run(agent, { git, programs, args: args(), options }).catch(async (error) => {
    if (isRefusal(error, "push-diverged")) await fetchUpstream(git, upstream).catch(() => {});
    const wasDeclined = isRefusal(error, "push-declined", "push-secret", "push-large-file");
    if (!wasDeclined && !isRefusal(error, "push-failed")) throw error;
    // The remote is sent nothing until the hooks have passed.
    const again = { git, programs, args: wasDeclined ? args("--no-verify") : args(), options };
    if (!await host.gitTabs.show(agent, again, failureOf(error).message)) throw error;
  });
  // Git keeps no copy of a fork's branch, nor of any in a single-branch clone.
  await git.ask(["update-ref", upstream.to, commit]);
  if (!isFork) agent.observe({ branch: name });
}
