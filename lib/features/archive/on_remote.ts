/** A remote-tracking ref says only what a remote once had, so the remote itself is asked. */
import type { Git } from "../../core/git/git.ts";
import { remotes } from "../../core/git/remote.ts";
import { commitOf } from "../../core/git/repository.ts";

const REMOTE_TIMEOUT_MS = 8000;
const MAX_BRANCHES_ASKED = 20;
const MAX_COMMITS_TRACED = 200;

export interface RemoteCopies {
  /** The tips that the remotes have now. */
  confirmed: string[];
  /** Tracking refs of remotes that did not answer. */
  unconfirmed: string[];
}

/**
 * Asks about each branch whose tracking ref has one of `commits`, and about `alsoAsk`, a branch into
 * which they may have been merged since. No ref is changed.
 */
export async function remoteCopies(
  git: Git,
  commits: string[],
  alsoAsk: string[] = [],
): Promise<RemoteCopies> {
  const copies: RemoteCopies = { confirmed: [], unconfirmed: [] };
  if (commits.length === 0) return copies;
  const contains = commits.slice(-MAX_COMMITS_TRACED).map((id) => `--contains=${id}`);
  const holders = await git.text([
    "for-each-ref",
    "--format=%(refname)",
    ...contains,
    "refs/remotes",
  ]);

  for (const remote of remotes(git)) {
    const prefix = `refs/remotes/${remote}/`;
    const refs = holders.split("\n").filter((ref) => ref.startsWith(prefix));
    if (refs.length === 0) continue;
    const names = [...alsoAsk, ...refs.map((ref) => ref.slice(prefix.length))];
    const tips = await tipsOn(git, remote, names.slice(0, MAX_BRANCHES_ASKED));
    if (tips) copies.confirmed.push(...tips);
    else copies.unconfirmed.push(...refs);
  }
  return copies;
}

/** Fetches the commits that are new here. Null if the remote does not answer. */
async function tipsOn(git: Git, remote: string, branches: string[]): Promise<string[] | null> {
  const options = { timeoutMs: REMOTE_TIMEOUT_MS };
  const wanted = branches.map((branch) => `refs/heads/${branch}`);
  const listing = await git.ask(["ls-remote", "--", remote, ...wanted], options);
  if (listing === null) return null;
  const tips = listing.split("\n").map((line) => line.split("\t"))
    .filter(([, ref]) => wanted.includes(ref));
  for (const [id, ref] of tips) {
    if (await commitOf(git, id)) continue;
    const only = ["--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];
    await git.ask(["fetch", "--quiet", ...only, "--refmap=", "--", remote, ref], options);
    if (!await commitOf(git, id)) return null;
  }
  return tips.map(([id]) => id);
}
