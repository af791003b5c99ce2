/** Where a push goes, and what it would run. */
import type { Agent } from "../../core/agents/agent.ts";
import type { AgentLogin } from "../../core/agents/from_checkout.ts";
import { repositoryAt } from "../../core/git/address.ts";
import type { Setting } from "../../core/git/config_guard.ts";
import type { Git } from "../../core/git/git.ts";
import type { WholePullRequest } from "../../core/git/pull_request.ts";
import { addressesOf } from "../../core/git/remote.ts";
import type { ShipHost } from "./host.ts";
import { type Programs, programsFor } from "./programs.ts";
import { refusal } from "./refusals.ts";

export interface Remote {
  name: string;
  /** What makes it a remote, if it is one only for this push. */
  config: Setting[];
}

export interface Destination {
  /** After every rewriting. */
  address: string;
  programs: Programs;
}

/** A fork is reached in the same way as `beside`, the remote that its pull request goes to. */
export async function forkRemote(
  git: Git,
  { head }: WholePullRequest,
  beside: string,
): Promise<Remote> {
  if (!head?.takesPushes) throw refusal("fork-closed");
  const address = (await addressesOf(git, beside)).findLast(repositoryAt)
    ?.replace(/[\w.-]+\/[\w.-]+\/*$/, () => `${head.owner}/${head.name}.git`);
  const found = address && repositoryAt(address);
  if (!found || found.owner !== head.owner || found.name !== head.name) {
    throw refusal("fork-closed");
  }
  const name = `fork/${head.owner}`;
  return { name, config: [[`remote.${name}.url`, address]] };
}

export async function destinationOf(
  host: ShipHost,
  agent: Agent,
  { git, remote, login }: { git: Git; remote: Remote; login: AgentLogin },
): Promise<Destination> {
  // `git remote get-url` knows only the remotes in the repository's own configuration.
  const listing = await git.text(["remote", "--verbose"], { config: remote.config });
  const [address, another] = [...listing.matchAll(/^([^\t\n]*)\t(.*) \(push\)$/gm)]
    .flatMap(([, name, address]) => name === remote.name ? address : []);
  // A line break in an address could make the listing show another one.
  const isPlain = !git.config.some(({ key, value }) =>
    /^(remote|url)\./.test(key) && /\p{Cc}/u.test(key + value)
  );
  if (!address || another !== undefined || !isPlain) throw refusal("push-addresses");
  return { address, programs: await programsFor(host, agent, { git, login, action: "push" }) };
}
