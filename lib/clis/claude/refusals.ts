import { catalogue, failed, refused } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal, isRefusal } = catalogue({
  ...CORE,
  "claude-missing": failed(
    "Claude Code was not found. Install it so that `claude` runs in a new terminal, or set its path in Pond's Settings.",
  ),
  "shell-hangs": failed(
    "Claude Code was not found, because your shell's start-up files did not finish. Fix them, or set the path of `claude` in Pond's Settings.",
  ),
  "claude-path": failed("Claude Code's path is not a program that can run. Fix it in Settings."),
  "skill-gate-failed": refused(
    "Pond could not check this call, so it did not run. Ask the owner to end the skill or restart the agent.",
  ),
});

export type RefusalCode = keyof typeof REFUSALS;
