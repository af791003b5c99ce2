/** Tells which of the user's projects is the one that a group has linked. */
import * as z from "zod";
import type { Projects } from "../../../core/agents/projects.ts";
import { placeOf } from "../../../core/git/address.ts";
import type { Git } from "../../../core/git/git.ts";
import { addressesOf, remotes, remotesOf, withRealHost } from "../../../core/git/remote.ts";
import type { LinkedProject } from "../api.ts";
import { refusal } from "../refusals.ts";
import { cleanLine } from "./clean.ts";
import { MAX_PROJECTS } from "./limits.ts";
import { ProjectKey } from "./posts.ts";

const MAX_NAME_LENGTH = 64;

const GroupSettings = z.object({
  projects: z.array(
    z.object({ key: ProjectKey, name: z.string().max(MAX_NAME_LENGTH).overwrite(cleanLine) }),
  )
    .max(MAX_PROJECTS),
});

/** The projects in a roster's `settings`, which its admin wrote. */
export function linkedProjects(settings: string): LinkedProject[] {
  try {
    return GroupSettings.parse(JSON.parse(settings)).projects;
  } catch {
    return [];
  }
}

/** The keys that a remote answers to. Its own comes first. */
async function keysOf(git: Git, remote: string): Promise<string[]> {
  const addresses = await addressesOf(git, remote);
  const places = await Promise.all(
    addresses.flatMap((address) => placeOf(address) ?? []).map((place) =>
      withRealHost(place, git.login)
    ),
  );
  const hosted = places.map(({ host, path }) => `${host}/${path}`.toLowerCase());
  const folders = addresses.map((address) =>
    address.replace(/^file:\/\//, "").replace(/(\.git)?\/*$/, "")
  )
    .filter((address) => address.startsWith("/"));
  return [...hosted, ...folders].filter((key) => ProjectKey.safeParse(key).success);
}

export async function linkFor(git: Git): Promise<LinkedProject> {
  const remote = (await remotesOf(git))?.push;
  const [key] = remote ? await keysOf(git, remote) : [];
  if (!key) throw refusal("no-remote");
  return { key, name: key.slice(key.lastIndexOf("/") + 1).slice(0, MAX_NAME_LENGTH) };
}

/** The repository's own remotes, by the keys that they answer to. */
export async function remotesByKey(git: Git): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const remote of remotes(git)) {
    for (const key of await keysOf(git, remote)) if (!found.has(key)) found.set(key, remote);
  }
  return found;
}

/** The user's projects, by key. One that cannot be read is left out. */
export async function findClones(projects: Projects): Promise<Map<string, string>> {
  const clones = new Map<string, string>();
  for (const repo of projects.repos) {
    const keys = await projects.git(repo).then(remotesByKey).then(
      (found) => found.keys(),
      () => [],
    );
    for (const key of keys) if (!clones.has(key)) clones.set(key, repo);
  }
  return clones;
}
