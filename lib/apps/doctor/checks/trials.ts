/**
 * The checks that need native code, which `pond` has given up. Each runs in a short-lived pond-ptyd
 * of its own, so it tests the daemon's very executable, and a crash or a hang costs one finding.
 */
import * as z from "zod";
import { executable } from "../../../os/install/layout.ts";
import type { Environment } from "../../../os/platform/system.ts";
import { pondEnvironment } from "../../../os/process/environment.ts";
import { run } from "../../../os/process/run.ts";
import type { DaemonFacts } from "../api.ts";
import { fail, type Finding, ok, REINSTALL, REPORT_IT, skip, warn } from "../finding.ts";
import { inScratchFolder } from "../scratch.ts";
import { NO_SANDBOX, WEAKER } from "../trials/contained_words.ts";
import type { TrialName } from "../trials/run_trial.ts";

const TRIAL_TIMEOUT_MS = 20_000;
const CONTAINED_TIMEOUT_MS = 60_000;
const MAX_TRIAL_BYTES = 4096;
const Faults = z.array(z.string().regex(/^[a-z' ]{1,80}$/));

type Place = { root: string; env: Environment };

/** What did not hold, or null if the trial gave no answer. */
function faultsOf(
  name: TrialName,
  { root, env }: Place,
  added: Environment = {},
): Promise<string[] | null> {
  return inScratchFolder(async (folder) => {
    const { stdout } = await run(executable(root, "pond-ptyd"), {
      args: ["--trial", name],
      cwd: folder,
      env: { ...pondEnvironment(env, folder), ...added },
      timeoutMs: name === "contained" ? CONTAINED_TIMEOUT_MS : TRIAL_TIMEOUT_MS,
      maxBytes: MAX_TRIAL_BYTES,
      isComplete: (output) => output.includes("\n"),
    });
    try {
      return Faults.parse(JSON.parse(stdout.toString()));
    } catch {
      return null;
    }
  });
}

export async function checkKernel(place: Place): Promise<Finding> {
  const faults = await faultsOf("kernel", place);
  if (!faults) return fail("pond-ptyd did not finish the test.", REINSTALL);
  return faults.length === 0 ? ok("It tells Pond who each caller is.") : fail(
    `It is not true here that ${faults.join("; ")}.`,
    `On Linux, Pond needs /proc. If it is mounted: ${REPORT_IT}`,
  );
}

export async function checkTerminal(place: Place): Promise<Finding> {
  const faults = await faultsOf("terminal", place);
  if (!faults) return fail("pond-ptyd did not finish the test.", REINSTALL);
  return faults.length === 0 ? ok("A program runs in one and takes keys.") : fail(
    "No program can run in one.",
    `Close some terminals, in case the system has none left. Otherwise: ${REINSTALL}`,
  );
}

/** `login` says where the sandbox's program is. */
export async function checkContained(place: Place, { PATH = "" }: Environment): Promise<Finding> {
  const faults = await faultsOf("contained", place, { PATH });
  if (!faults) return warn("The sandbox of a contained agent does not pass its trial.", REPORT_IT);
  if (faults.includes(NO_SANDBOX)) return skip("It needs a sandbox.");
  const others = faults.filter((fault) => fault !== WEAKER);
  if (others.length > 0) {
    return warn(
      `For a contained agent's command, Pond ${others.join("; ")}.`,
      `Leave no agent alone. The tries on sockets need perl. If you have it: ${REPORT_IT}`,
    );
  }
  return faults.length === 0 ? ok("A contained agent's command finds no way out.") : warn(
    "nono on Linux cannot protect the files in a worktree that a CLI or git would run.",
    "Install bubblewrap, and let it make user namespaces.",
  );
}

/** A trial is a new client, which some keyrings ask the user about, so the daemon's word comes first. */
export async function checkKeyring(place: Place, facts?: DaemonFacts): Promise<Finding> {
  if (facts?.hasKey) return ok("It keeps Pond's key.");
  return (await faultsOf("keyring", place))?.length === 0 ? ok("It keeps a secret.") : warn(
    "It is locked or missing, so safety settings do not last and Friends cannot be turned on.",
    "Unlock it. On Linux, install and start gnome-keyring or another Secret Service.",
  );
}
