/** Which remote does what, and where a remote really is. */
import { placeOf } from "./address.ts";
import type { Git } from "./git.ts";
import type { Environment } from "../../os/platform/system.ts";
import { gitEnvironment } from "../../os/process/environment.ts";
import { run } from "../../os/process/run.ts";

const SSH_LIMITS = { cwd: "/", timeoutMs: 10_000, maxBytes: 1024 * 1024 };

/** They differ in a fork. */
export interface Remotes {
  /** Where pull requests go, and so where bases come from. */
  base: string;
  /** Where branches are pushed. */
  push: string;
}

export function remotes(git: Git): string[] {
  return git.config.flatMap(({ key }) => key.match(/^remote\.(\w[\w.-]*)\.url$/)?.[1] ?? []);
}

/** Reads a name such as `origin/main`. `remote` is null if it starts with no remote's name. */
export function splitRemote(git: Git, name: string): { remote: string | null; branch: string } {
  const remote = remotes(git).find((remote) => name.startsWith(`${remote}/`)) ?? null;
  return { remote, branch: remote ? name.slice(remote.length + 1) : name };
}

/** As `gh` and `git push` choose them. `branch` may have a remote of its own to push to. */
export async function remotesOf(git: Git, branch?: string | null): Promise<Remotes | null> {
  const names = remotes(git);
  if (names.length === 0) return null;
  const origin = names.includes("origin")
    ? "origin"
    : names.find((name) => name !== "upstream") ?? names[0];
  const push =
    [branch && git.setting(`branch.${branch}.pushremote`), git.setting("remote.pushdefault")]
      .find((name) => name && names.includes(name)) || origin;
  // That is what `gh repo set-default` writes.
  const chosen = names.find((name) => git.setting(`remote.${name}.gh-resolved`) === "base");
  if (chosen) return { base: chosen, push };
  const isFork = names.includes("upstream") && await shareHost(git, [origin, "upstream"]);
  return { base: isFork ? "upstream" : origin, push };
}

/** No pull request goes from one host to another. */
async function shareHost(git: Git, names: string[]): Promise<boolean> {
  const [one, other] = names.map((name) => placeOf(git.setting(`remote.${name}.url`) ?? "")?.host);
  if (one === other) return true;
  const hosts = await Promise.all(names.map(async (name) => {
    const place = (await addressesOf(git, name)).map(placeOf).find(Boolean);
    return place && (await withRealHost(place, git.login)).host;
  }));
  return hosts[0] === hosts[1];
}

/** `insteadOf` may expand a short form into the address, or swap the address for a mirror's. */
export async function addressesOf(git: Git, remote: string): Promise<string[]> {
  return [
    await git.text(["remote", "get-url", "--", remote]),
    git.setting(`remote.${remote}.url`) ?? "",
  ];
}

/** The host may be an alias from the user's SSH configuration. `ssh -G` only prints that. */
export async function withRealHost<Place extends { host: string; overSsh: boolean }>(
  place: Place,
  login: Environment,
): Promise<Place> {
  if (!place.overSsh || place.host === "github.com") return place;
  const { stdout } = await run("/usr/bin/ssh", {
    ...SSH_LIMITS,
    args: ["-G", place.host],
    env: gitEnvironment(login),
  });
  const host = stdout.toString().match(/^hostname (\w[\w.-]*)$/m)?.[1] ?? place.host;
  return { ...place, host: host.replace(/^ssh\.(?=github\.com$)/, "") };
}
