/** Runs the conformance suite when the daemon asks, which it does only after the owner's click. */
import { refusal } from "../lib/features/computer/refusals.ts";
import { runsOwnProgram } from "../lib/os/platform/own_program.ts";
import { failureOf } from "../lib/protocol/answer.ts";
import type { Computer } from "./computer.ts";
import { brokenRules } from "./desktop/conformance.ts";
import type { Link } from "./link.ts";

/** Returns when the link has closed. `root` is the install whose window is the subject. */
export async function serveTrials(
  link: Link,
  { root, computer }: { root: string; computer(): Promise<Computer> },
): Promise<void> {
  while (await link.call("nextTrial", {}).then(() => true, () => false)) {
    const outcome = await computer().then((opened) => tryOwnWindow(opened, root)).then(
      (failed) => ({ failed }),
      (error) => ({ failed: [], refusal: failureOf(error).code }),
    );
    await link.call("tried", outcome).catch(() => {});
  }
}

/** No other app has been granted, so no other is looked at. */
function tryOwnWindow({ desktop, foreground, bursts }: Computer, root: string): Promise<string[]> {
  return foreground.turns.run(new AbortController().signal, () => {
    if (bursts.sessions.length > 0) throw refusal("computer-in-use");
    const window = desktop.windows()
      .find(({ pid, isPopup }) => !isPopup && runsOwnProgram(pid, root, "pond-app"));
    if (!window) throw refusal("computer-no-own-window");
    return brokenRules(desktop, window);
  });
}
