/** What a new agent works on: a fresh branch, an existing one, a pull request or a worktree. */
import type { Git } from "../git/git.ts";
import { GitHub } from "../git/github.ts";
import { remotes, remotesOf } from "../git/remote.ts";
import {
  type Base,
  commitOf,
  fetchBranch,
  fetchRef,
  freshBase,
  isAncestor,
  withoutRemote,
} from "../git/repository.ts";
import { checkouts } from "../git/worktree.ts";
import { refusal } from "../refusals.ts";

/** What a new agent works on, in place of a fresh branch. At most one. */
export interface Source {
  branch?: string;
  pullRequest?: number;
  /** The folder of an existing linked worktree. Pond never removes it. */
  adopt?: string;
}

export interface StartingPoint {
  /** The name of what its changes are compared with. */
  base: string;
  /** Where its branch starts, or is now. */
  commit: string;
  /** Without one, Pond names a new branch. With `tracks`, it is made as that remote's copy. */
  branch?: { name: string; tracks?: string };
  adopted?: string;
  title?: string;
  /** Code from a fork or a friend gets neither the owner's included files nor an unasked setup. */
  isForeign?: boolean;
}

export async function startingPointOf(
  project: Git,
  defaultBase: Base,
  request: Source & { base?: string; foreignCommit?: string },
): Promise<StartingPoint> {
  const { branch, pullRequest, adopt } = request;
  if ([branch, pullRequest, adopt].filter((source) => source !== undefined).length > 1) {
    throw refusal("one-source");
  }
  let { name: base, commit } = defaultBase;
  if (request.base !== undefined) {
    const named = await commitOf(project, request.base) ??
      await commitOf(project, `refs/remotes/${(await remotesOf(project))?.base}/${request.base}`);
    if (!named) throw refusal("no-base");
    commit = named;
    base = /^HEAD\b/.test(request.base) ? commit : request.base;
  }
  if (request.foreignCommit) return { base, commit: request.foreignCommit, isForeign: true };
  if (adopt !== undefined) return { base, ...await worktreeAt(project, adopt) };
  if (branch !== undefined) return { base, ...await existingBranch(project, branch) };
  if (pullRequest !== undefined) {
    const start = await fromPullRequest(project, pullRequest);
    return request.base === undefined ? start : { ...start, base };
  }
  if (request.base === undefined) ({ name: base, commit } = await freshBase(project, defaultBase));
  return { base, commit };
}

async function worktreeAt(project: Git, path: string): Promise<Omit<StartingPoint, "base">> {
  const adopted = await Deno.realPath(path).catch(() => null);
  const found = (await checkouts(project)).find(({ path, isMain }) => path === adopted && !isMain);
  const commit = found && await commitOf(project, `refs/heads/${found.branch}`);
  if (!found || !commit) throw refusal("not-adoptable");
  return { commit, adopted: found.path, branch: { name: found.branch }, title: found.branch };
}

/** A local branch is taken as it is. Only one that the owner lacks is fetched. */
async function existingBranch(project: Git, given: string): Promise<Omit<StartingPoint, "base">> {
  const remote = remotes(project).find((name) => given.startsWith(`${name}/`)) ??
    (await remotesOf(project))?.push ?? null;
  for (const name of [given, withoutRemote(given, remote)]) {
    const commit = await commitOf(project, `refs/heads/${name}`);
    if (commit) return { commit, branch: { name }, title: name };
  }
  if (!remote) throw refusal("no-such-branch");
  const name = withoutRemote(given, remote);
  const failure = await fetchBranch(project, { remote, branch: name }).catch((error) => error);
  const commit = await commitOf(project, `refs/remotes/${remote}/${name}`);
  if (!commit) throw failure ?? refusal("no-such-branch");
  return { commit, branch: { name, tracks: remote }, title: name };
}

async function fromPullRequest(project: Git, number: number): Promise<StartingPoint> {
  const github = await GitHub.of(project);
  const remotes = await remotesOf(project);
  if (!remotes) throw refusal("no-remote");
  if (!github) throw refusal("not-github");
  const { title, head, base, isOurs } = await github.describe(number);
  const remote = remotes.base;
  await fetchBranch(project, { remote, branch: base }).catch(() => {});
  if (isOurs) {
    const pushRemote = remotes.push;
    await fetchBranch(project, { remote: pushRemote, branch: head });
    const start = await existingBranch(project, head);
    const theirs = `refs/remotes/${pushRemote}/${head}`;
    // A local branch that lacks the pull request's newest commits would show other code.
    if (!await isAncestor(project, theirs, start.commit)) throw refusal("branch-behind");
    return { ...start, base, title };
  }
  const to = `refs/remotes/${remote}/pull/${number}`;
  await fetchRef(project, { remote, from: `refs/pull/${number}/head`, to });
  const commit = await commitOf(project, to);
  if (!commit) throw refusal("no-such-pull-request");
  return { base, commit, title, isForeign: true };
}
