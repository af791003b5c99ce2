import { sandboxSystem } from "../../os/platform/sandbox.ts";
import { run } from "../../os/process/run.ts";

export const OLDEST_NONO = "0.80.0";

const NONO = `nono ${OLDEST_NONO} or later`;
const PROFILE = "bwrap-userns-restrict";

/** Ubuntu 24.04 has this profile among those that it does not load. Later releases load it. */
const APPARMOR =
  "AppArmor keeps bubblewrap from making user namespaces. Load Ubuntu's profile for it: " +
  `\`sudo apt install apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/${PROFILE} /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/${PROFILE}\`.`;

/** The step that gets a sandbox where none works. */
export async function sandboxAdvice(
  { hasBubblewrap, restriction = sandboxSystem.namespaceRestriction }: {
    hasBubblewrap: boolean;
    restriction?: string | null;
  },
): Promise<string> {
  if (restriction === null) return `Install ${NONO}, with \`brew install nono\`.`;
  // Deno itself reads /proc only with every permission.
  const limits = { timeoutMs: 5000, maxBytes: 64 };
  const { stdout } = await run("/bin/cat", { args: [restriction], cwd: "/", env: {}, ...limits });
  const isRestricted = stdout.toString().trim() === "1";
  if (!hasBubblewrap) {
    return `Install the bubblewrap package.${
      isRestricted ? ` One more step follows, since ${APPARMOR}` : ""
    }`;
  }
  return isRestricted
    ? APPARMOR
    : `bubblewrap needs user namespaces, which this system or container forbids. Allow them, or install ${NONO} with \`cargo install nono-cli\`.`;
}
