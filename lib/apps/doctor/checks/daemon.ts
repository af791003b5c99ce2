/** The Pond folder, the daemon, and what only the daemon knows. */
import { deadline } from "../../../base/async/deadline.ts";
import { Refusal } from "../../../base/refusal.ts";
import { versionIn } from "../../../base/text/version.ts";
import { troubleOf, troubleWriting } from "../../../base/trouble.ts";
import { VERSION } from "../../../base/version.ts";
import { isRefusal, refusal } from "../../../core/refusals.ts";
import type { ComputerCalls } from "../../../features/computer/daemon.ts";
import { type Home, prepareHome } from "../../../os/home.ts";
import type { Channel } from "../../../protocol/channel.ts";
import type { DaemonStatus } from "../../../protocol/daemon_status.ts";
import { connectOrStart, type Start } from "../../../protocol/start_daemon.ts";
import type { DaemonFacts } from "../api.ts";
import type { DoctorCalls } from "../daemon.ts";
import { fail, type Finding, ok, sentenceOf, skip, warn } from "../finding.ts";

/** Longer than a shell that hangs twice and a `claude` that hangs. */
const ANSWER_TIMEOUT_MS = 60_000;

export const NO_DAEMON = skip("Not checked, as it takes the daemon's answer.");

type Calls = DoctorCalls & ComputerCalls & { "daemon.status"(args: object): DaemonStatus };

/** How far the doctor got with the daemon, and what stopped it. */
export interface Visit {
  client?: Channel<Calls>;
  status?: DaemonStatus;
  facts?: DaemonFacts;
  error?: unknown;
}

export function checkFolder(home: () => Home): Finding {
  let root: string | undefined;
  try {
    ({ root } = home());
    prepareHome(home());
    const trouble = troubleWriting(root);
    if (trouble) return fail("The Pond folder takes no new file.", sentenceOf(trouble));
    return ok("The Pond folder is private and writable.");
  } catch (error) {
    const fix = sentenceOf(error);
    const cause = (error as Refusal).message.slice(0, -fix.length).trim();
    return fail(root ? cause.replace(`folder ${root}`, "folder") : cause, fix);
  }
}

/** Starts the daemon if needed, as any command does. Never rejects. */
export async function visitDaemon(start: Start): Promise<Visit> {
  const visit: Visit = {};
  async function ask(): Promise<void> {
    visit.client = await connectOrStart<Calls>(start);
    visit.status = await visit.client.call("daemon.status", {});
    visit.facts = await visit.client.call("doctor.facts", {});
  }
  await deadline(ask(), ANSWER_TIMEOUT_MS, () => refusal("daemon-silent"))
    .catch((error) => visit.error = error);
  return visit;
}

export function checkDaemon(visit: Visit | null): Finding {
  if (!visit) return skip("Not checked, as it needs the Pond folder.");
  const { client, status, error } = visit;
  if (isRefusal(error, "not-for-agents", "unknown-caller")) {
    return warn(
      "It runs, and tells an agent no more than that.",
      "Run `pond doctor` in a terminal outside Pond.",
    );
  }
  if (status && (status.outdated || status.version !== VERSION)) {
    return warn(
      status.version === VERSION
        ? "It was started before Pond was last installed, so it runs the earlier build."
        : `It runs Pond ${versionIn(status.version)}, and this is ${VERSION}.`,
      "Run `pond daemon restart` when no agent is working. It resumes your agents.",
    );
  }
  if (visit.facts?.trouble) {
    return fail("It runs, and cannot do its work.", sentenceOf(new Refusal(visit.facts.trouble)));
  }
  if (client && troubleOf(error)) {
    return fail("It runs, and cannot do its work.", sentenceOf(error));
  }
  if (!error) return ok("It runs and answers.");
  const isSilent = client || isRefusal(error, "daemon-silent");
  return fail(isSilent ? "It does not answer." : "It does not start.", sentenceOf(error));
}

const SEALS: Record<DaemonFacts["seal"], Finding> = {
  sealed: ok("The safety settings are sealed."),
  rejected: warn(
    "The safety settings were changed outside Pond, so they are at their safe values.",
    "Set them again in Settings.",
  ),
  unavailable: warn(
    "The daemon did not reach the keyring, so what you allow lasts only until it stops.",
    "Unlock the keyring, and Pond tries again. If the daemon was started away from the desktop, run `pond daemon restart` there.",
  ),
  keyless: warn(
    "The keyring does not show the key of the safety settings, so no change to them is sealed.",
    "Open the keyring or database that has it. If the Pond folder was moved or the key is lost, run `pond` and follow the bar.",
  ),
  newer: warn("A newer Pond saved the safety settings, so they are not in use.", "Upgrade Pond."),
};

export function checkSettings(facts: DaemonFacts | undefined): Finding {
  return facts ? SEALS[facts.seal] : NO_DAEMON;
}
