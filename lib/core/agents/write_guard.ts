/** Whether a guarded write may go ahead, from facts read just before it. */
import type { RefusalCode } from "../refusals.ts";
import type { LastKey } from "./owner_keys.ts";
import type { Showing } from "./status.ts";
import type { Status } from "./views.ts";

/** After the owner's last key, how long until the screen can be trusted to show all their keys. */
const QUIET_MS = { echoed: 1000, unechoed: 4000 };
/** Some text never shows, such as a key that opens help, so the wait for it must end too. */
const OWED_TEXT_MS = 60_000;

export type Verdict = "write" | { wait: RefusalCode } | { refuse: RefusalCode };

interface Facts {
  running: boolean;
  lastKey: LastKey;
  bracketedPaste: boolean;
}

interface PromptFacts extends Facts {
  status: Status;
  showing: Showing;
}

interface ShellFacts extends Facts {
  hasUnfinishedLine: boolean;
  hasLineEditor: boolean;
  hasPrompt: boolean;
  shellIsInForeground: boolean;
  isMultiline: boolean;
}

function ownerIsTyping({ lastKey }: Facts): boolean {
  return lastKey.agoMs < (lastKey.echoed ? QUIET_MS.echoed : QUIET_MS.unechoed);
}

export function guardPrompt(facts: PromptFacts): Verdict {
  const { running, status, showing, bracketedPaste, lastKey } = facts;
  if (!running) return { refuse: "not-running" };
  if (status === "needs-you") return { refuse: "write-dialog" };
  if (showing.input === "draft") return { refuse: "write-draft" };
  if (status === "starting" || showing.input === "blank") return { wait: "write-not-ready" };
  if (showing.input === "other") return { wait: "write-dialog" };
  if (!bracketedPaste) return { wait: "write-not-ready" };
  if (ownerIsTyping(facts)) return { wait: "write-typing" };
  return lastKey.owesText && lastKey.agoMs < OWED_TEXT_MS ? { wait: "write-unechoed" } : "write";
}

/** Any running program may be asking a question, so only the shell's own prompt takes text. */
export function guardShell(facts: ShellFacts): Verdict {
  if (!facts.running) return { refuse: "no-such-terminal" };
  if (facts.hasUnfinishedLine) return { refuse: "write-draft" };
  if (!facts.shellIsInForeground) return { wait: "write-busy" };
  if (facts.hasLineEditor && !facts.bracketedPaste) return { wait: "write-busy" };
  if (!facts.hasPrompt) return { wait: "write-not-ready" };
  if (ownerIsTyping(facts)) return { wait: "write-typing" };
  return facts.isMultiline && !facts.bracketedPaste ? { refuse: "write-one-line" } : "write";
}
