/** What a new agent works on: a fresh branch, an existing one, a pull request or a worktree. */
import { cleanLine } from "../../base/text/outside.ts";
import type { Fetches } from "../git/fetches.ts";
import type { Git } from "../git/git.ts";
import { GitHub, type Issue } from "../git/github.ts";
import type { Project } from "../git/project.ts";
import type { PullRequestSummary } from "../git/pull_request.ts";
import { splitRemote } from "../git/remote.ts";
import { commitOf, fetchBranch, fetchRef, isAncestor } from "../git/repository.ts";
import { checkouts } from "../git/worktree.ts";
import { refusal } from "../refusals.ts";
import { freshBase } from "./bases.ts";

/** What a new agent works on, in place of a fresh branch. At most one. */
export interface Source {
  branch?: string;
  pullRequest?: number;
  /** Its text goes into the first prompt of an agent on a fresh branch. */
  issue?: number;
  /** The address of the repository that the pull request or issue is in, if one was given. */
  repository?: string;
  /** The folder of an existing linked worktree. Pond never removes it. */
  adopt?: string;
}

interface Work {
  /** Where its branch starts, or is now. */
  commit: string;
  /**
   * Without one, Pond names a new branch. With `tracks`, it is made as that remote's copy. With
   * `was`, it is moved forward from that commit.
   */
  branch?: { name: string; tracks?: string; was?: string };
  adopted?: string;
  title?: string;
  /** Code from a fork or a friend gets neither the owner's included files nor an unasked setup. */
  isForeign?: boolean;
  pullRequest?: PullRequestSummary;
}

export interface StartingPoint extends Work {
  /** The name of what its changes are compared with. */
  base: string;
  /** The newest commit that it has from the base. Null if they share none. */
  startCommit: string | null;
  issue?: Issue & { number: number };
}

export async function startingPointOf(
  project: Project,
  fetches: Fetches,
  request: Source & { base?: string; defaultBase: string; foreignCommit?: string },
): Promise<StartingPoint> {
  const { branch, pullRequest, issue, repository, adopt, foreignCommit } = request;
  if ([branch, pullRequest, issue, adopt].filter((source) => source !== undefined).length > 1) {
    throw refusal("one-source");
  }
  const { base: into, ...proposed } = pullRequest === undefined
    ? { base: undefined }
    : await fromPullRequest(project, fetches, { number: pullRequest, repository });
  const base = await freshBase(project, fetches, request.base ?? into ?? request.defaultBase);
  let work: Work;
  if ("commit" in proposed) work = proposed;
  else if (foreignCommit) work = { commit: foreignCommit, isForeign: true };
  else if (adopt !== undefined) work = await worktreeAt(project.git, adopt);
  else if (branch !== undefined) work = await existingBranch(project, fetches, branch);
  else {
    const fresh = { base: base.name, commit: base.commit, startCommit: base.commit };
    if (issue === undefined) return fresh;
    const found = await (await gitHubOf(project, repository)).issue(issue);
    return { ...fresh, title: cleanLine(found.title), issue: { ...found, number: issue } };
  }
  const startCommit = await project.git.ask(["merge-base", work.commit, base.commit]);
  return { ...work, base: base.name, startCommit };
}

async function worktreeAt(git: Git, path: string): Promise<Work> {
  const adopted = await Deno.realPath(path).catch(() => null);
  const found = (await checkouts(git)).find(({ path, isMain }) => path === adopted && !isMain);
  const commit = found && await commitOf(git, `refs/heads/${found.branch}`);
  if (!found || !commit) throw refusal("not-adoptable");
  return { commit, adopted: found.path, branch: { name: found.branch }, title: found.branch };
}

/** The owner's branch, with whatever the remote has added to it, or else a copy of the remote's. */
async function existingBranch(
  { git, remotes }: Project,
  fetches: Fetches,
  given: string,
): Promise<Work> {
  const { remote: named, branch: name } = await commitOf(git, `refs/heads/${given}`)
    ? { remote: null, branch: given }
    : splitRemote(git, given);
  const local = await commitOf(git, `refs/heads/${name}`);
  if (local && (await checkouts(git)).some(({ branch }) => branch === name)) {
    throw refusal("branch-in-use");
  }
  const tracked = splitRemote(git, `${git.setting(`branch.${name}.remote`)}/${name}`).remote;
  const places = named ? [named] : [tracked, remotes?.push, remotes?.base];
  for (const remote of new Set(places.flatMap((place) => place ?? []))) {
    const commit = await fetches.branch(remote, name, { isNeeded: !local });
    if (!commit) continue;
    if (!local) return { commit, branch: { name, tracks: remote }, title: name };
    if (await isAncestor(git, commit, local)) break;
    if (await isAncestor(git, local, commit)) {
      fetches.warnings.add(`Your ${name} was behind ${remote}/${name}, and was moved up to it.`);
      return { commit, branch: { name, was: local }, title: name };
    }
    fetches.warnings.add(
      `Your ${name} and ${remote}/${name} each have commits that the other lacks. The agent works on yours.`,
    );
    break;
  }
  if (!local) throw refusal("no-such-branch");
  return { commit: local, branch: { name }, title: name };
}

async function gitHubOf({ git, remotes }: Project, address?: string): Promise<GitHub> {
  if (!remotes) throw refusal("no-remote");
  const github = await GitHub.of(git);
  if (!github) throw refusal("not-github");
  if (address && !github.isAt(address)) throw refusal("other-repository");
  return github;
}

async function fromPullRequest(
  project: Project,
  fetches: Fetches,
  { number, repository }: { number: number; repository?: string },
): Promise<Work & { base: string }> {
  const pullRequest = await (await gitHubOf(project, repository)).pullRequest(number);
  const { title, head, base, isOurs } = pullRequest;
  const [git, remotes] = [project.git, project.remotes!];
  if (isOurs && head) {
    await fetchBranch(git, { remote: remotes.push, branch: head.branch });
    const theirs = `${remotes.push}/${head.branch}`;
    const work = await existingBranch(project, fetches, theirs);
    // A local branch that lacks the pull request's newest commits would show other code.
    if (!await isAncestor(git, `refs/remotes/${theirs}`, work.commit)) {
      throw refusal("branch-behind");
    }
    return { ...work, base, title, pullRequest };
  }
  const to = `refs/remotes/${remotes.base}/pull/${number}`;
  await fetchRef(git, { remote: remotes.base, from: `refs/pull/${number}/head`, to });
  const commit = await commitOf(git, to);
  if (!commit) throw refusal("no-such-pull-request");
  return { base, commit, title, pullRequest, isForeign: true };
}
