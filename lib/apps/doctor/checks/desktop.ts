import { isRefusal } from "../../../core/refusals.ts";
import { type Finding, ok, REPORT_IT, sentenceOf, skip, warn } from "../finding.ts";
import { NO_DAEMON, type Visit } from "./daemon.ts";

/** Only pond-computer may touch the desktop, and it does so only after the owner's click. */
export async function checkDesktop(
  visit: Visit | null,
  { isAsked }: { isAsked: boolean },
): Promise<Finding> {
  if (!visit?.client || !visit.facts) return NO_DAEMON;
  if (!visit.facts.computerUse) return skip("Computer use is off in Settings.");
  if (!isAsked) return skip("Computer use is on. `pond doctor --desktop` tests it.");
  try {
    const { failed } = await visit.client.call("doctor.desktop", {});
    return failed.length === 0 ? ok("Computer use works on Pond's window.") : warn(
      `On Pond's window, it is not true that ${failed.join("; ")}.`,
      `Keep that window in view and your hands off, and try again. If it stays so: ${REPORT_IT}`,
    );
  } catch (error) {
    if (isRefusal(error, "denied", "no-answer")) return skip("You did not allow the test.");
    return warn("Computer use could not be tested.", sentenceOf(error));
  }
}
