/** Where a remote really is. */
import type { Git } from "./git.ts";
import type { Environment } from "../../os/platform/system.ts";
import { gitEnvironment } from "../../os/process/environment.ts";
import { run } from "../../os/process/run.ts";

const SSH_LIMITS = { cwd: "/", timeoutMs: 10_000, maxBytes: 1024 * 1024 };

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
