/** Brings what Pond knows of remotes up to date for one job, and notes each time that it cannot. */
import { RefName } from "../../base/text/checked.ts";
import { failureOf } from "../../protocol/answer.ts";
import { isRefusal } from "../refusals.ts";
import { type Git, REMOTE_CAUSES } from "./git.ts";
import { noteGone } from "./gone.ts";
import { commitOf, fetchBranch, remoteHead } from "./repository.ts";

/** How long a remote may take to answer, and then to send, where an older copy would do. */
const ANSWER_TIMEOUT_MS = 5000;
const RENEW_TIMEOUT_MS = 30_000;

interface Listing {
  /** Its default branch, if it says. */
  head: string | null;
  /** Commits by the name of their branch. */
  branches: Map<string, string>;
}

export class Fetches {
  /** Sentences for the user. */
  readonly warnings = new Set<string>();
  #listings = new Map<string, Promise<Listing | Error>>();

  constructor(private git: Git) {}

  /**
   * The commit of the remote's branch, or else of its last copy here, with a warning. Null if there
   * is neither. With no copy here, a failure is thrown if the branch `isNeeded`.
   */
  async branch(
    remote: string,
    branch: string,
    { isNeeded = false } = {},
  ): Promise<string | null> {
    const ref = `refs/remotes/${remote}/${branch}`;
    const [copy, listing] = await Promise.all([commitOf(this.git, ref), this.#listing(remote)]);
    const gone = async () => {
      if (!copy) return null;
      this.warnings.add(goneWarning(remote, branch));
      await noteGone(this.git, { remote, branch, commit: copy });
      return copy;
    };
    try {
      let timeoutMs = RENEW_TIMEOUT_MS;
      if (listing instanceof Error) {
        // A remote with very many refs lists them slowly, and still sends one branch quickly.
        if (!isRefusal(listing, "git-timeout")) throw listing;
        timeoutMs = ANSWER_TIMEOUT_MS;
      } else if (!listing.branches.has(branch)) return gone();
      else if (listing.branches.get(branch) === copy) return copy;
      const mustWait = isNeeded && !copy;
      await fetchBranch(this.git, { remote, branch, timeoutMs: mustWait ? undefined : timeoutMs });
      return await commitOf(this.git, ref);
    } catch (error) {
      if (isRefusal(error, "no-such-branch")) return gone();
      if (isNeeded && !copy) throw error;
      this.warnings.add(failedWarning(remote, branch, error));
      return copy;
    }
  }

  /** Points `REMOTE/HEAD` at the remote's present default, unless git is told to leave it alone. */
  async followDefault(remote: string): Promise<void> {
    const { git } = this;
    const [known, listing] = await Promise.all([remoteHead(git, remote), this.#listing(remote)]);
    if (listing instanceof Error) {
      // Any other failure is reported for the branch that is fetched next.
      if (isRefusal(listing, "git-timeout")) {
        this.warnings.add(`${remote} did not say in time which is its default branch.`);
      }
      return;
    }
    const { head, branches } = listing;
    const isPinned = known && branches.has(known) &&
      /^(never|warn)/.test(git.setting(`remote.${remote}.followremotehead`) ?? "");
    if (!head || head === known || isPinned || !await this.branch(remote, head)) return;
    const prefix = `refs/remotes/${remote}`;
    await git.text(["symbolic-ref", `${prefix}/HEAD`, `${prefix}/${head}`]);
    if (known) this.warnings.add(`The default branch of ${remote} is now ${head}, not ${known}.`);
  }

  /** Whether the remote has the branch now or, if it does not answer, had it at the last fetch. */
  async has(remote: string, branch: string): Promise<boolean> {
    const listing = await this.#listing(remote);
    return listing instanceof Error
      ? await commitOf(this.git, `refs/remotes/${remote}/${branch}`) !== null
      : listing.branches.has(branch);
  }

  /** The remote's branches: those that it has now, and those that it had at the last fetch. */
  async names(remote: string): Promise<string[]> {
    const [listing, copies] = await Promise.all([
      this.#listing(remote),
      this.git.text(["for-each-ref", "--format=%(refname:lstrip=3)", `refs/remotes/${remote}`]),
    ]);
    return [...copies.split("\n"), ...listing instanceof Error ? [] : listing.branches.keys()];
  }

  #listing(remote: string): Promise<Listing | Error> {
    if (!this.#listings.has(remote)) {
      this.#listings.set(remote, list(this.git, remote).catch((error) => error));
    }
    return this.#listings.get(remote)!;
  }
}

async function list(git: Git, remote: string): Promise<Listing> {
  const text = await git.text(["ls-remote", "--symref", "--", remote, "HEAD", "refs/heads/*"], {
    timeoutMs: ANSWER_TIMEOUT_MS,
    causes: REMOTE_CAUSES,
  });
  const branches = text.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm);
  return {
    head: RefName.safeParse(text.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1]).data ?? null,
    branches: new Map(branches.map(([, commit, name]) => [name, commit])),
  };
}

export function failedWarning(remote: string, branch: string, error: unknown): string {
  const { message } = failureOf(error);
  return `Pond could not fetch ${branch} from ${remote}, so its copy here may be old. ${message}`;
}

function goneWarning(remote: string, branch: string): string {
  return `${remote} no longer has the branch ${branch}, so Pond went by its last copy here.`;
}
