/** Finds the base of a new agent, as its remote has it now. */
import { ObjectId } from "../../base/text/checked.ts";
import type { Fetches } from "../git/fetches.ts";
import type { Git } from "../git/git.ts";
import type { Project } from "../git/project.ts";
import { splitRemote } from "../git/remote.ts";
import {
  type Base,
  commitOf,
  fetchRef,
  isAncestor,
  remoteHead,
  remoteOfBase,
} from "../git/repository.ts";
import { isRefusal, refusal } from "../refusals.ts";

/** `given` is what the user named. A base that is no branch or tag has its commit for a name. */
export async function freshBase(project: Project, fetches: Fetches, given: string): Promise<Base> {
  const [, name, steps] = given.match(/^(?:(?:refs\/)?(?:heads|remotes)\/)?(.*?)([~^].*)?$/s)!;
  const base = await named(project, fetches, name);
  if (base && !steps) return base;
  const commit = base && await commitOf(project.git, base.commit + steps);
  if (!commit) throw refusal("no-base");
  return { name: commit, commit };
}

async function named(project: Project, fetches: Fetches, name: string): Promise<Base | null> {
  const { git, remotes } = project;
  if (name === "HEAD") {
    const commit = await commitOf(project.openedIn, name);
    return commit ? { name: commit, commit } : null;
  }
  const local = await commitOf(git, `refs/heads/${name}`);
  if (local) return newerOf(git, fetches, { name, commit: local });

  const split = splitRemote(git, name);
  if (split.remote) {
    const { remote } = split;
    if (split.branch === "HEAD") await fetches.followDefault(remote);
    const branch = split.branch === "HEAD" ? await remoteHead(git, remote) : split.branch;
    const commit = branch && await fetches.branch(remote, branch, { isNeeded: true });
    if (commit) return { name: `${remote}/${branch}`, commit };
  }
  const known = await commitOf(git, name);
  if (known || !remotes) return known ? { name, commit: known } : null;

  for (const remote of new Set([remotes.base, remotes.push])) {
    const commit = await fetches.branch(remote, name, { isNeeded: true });
    if (commit) return { name: remote === remotes.base ? name : `${remote}/${name}`, commit };
  }
  const tag = `refs/tags/${name.replace(/^(refs\/)?tags\//, "")}`;
  const wanted = ObjectId.safeParse(name).success ? { from: name, to: "" } : { from: tag, to: tag };
  await fetchRef(git, { remote: remotes.base, ...wanted }).catch((error) => {
    if (!isRefusal(error, "no-such-branch")) throw error;
  });
  const commit = await commitOf(git, name);
  return commit ? { name, commit } : null;
}

/** The owner's branch, or the remote's if that has only moved ahead. */
async function newerOf(git: Git, fetches: Fetches, local: Base): Promise<Base> {
  const remote = await remoteOfBase(git, local.name);
  const commit = remote && await fetches.branch(remote, local.name);
  if (!commit || commit === local.commit) return local;
  const name = `${remote}/${local.name}`;
  if (await isAncestor(git, local.commit, commit)) return { name, commit };
  if (!await isAncestor(git, commit, local.commit)) {
    fetches.warnings.add(
      `Your ${local.name} and ${name} each have commits that the other lacks. Pond took yours; give ${name} as the base for the other.`,
    );
  }
  return local;
}
