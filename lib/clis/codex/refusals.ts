import { catalogue, failed, refused } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal } = catalogue({
  ...CORE,
  "codex-other-sessions": refused(
    "A Pond agent cannot use other Codex sessions. Ask the owner for what you need.",
  ),
  "codex-no-hooks": failed(
    "Codex's managed settings turn off the hook that keeps it from reading your other sessions. Ask your administrator to allow other hooks, or use another CLI.",
  ),
  "codex-no-profile": failed(
    "Codex's managed settings rule out the sandbox that keeps it from reading your other sessions in this mode. Turn on Contained, or use another CLI.",
  ),
  "codex-uncontained": failed(
    "Codex runs commands without asking, so it works on someone else's task or code only while it is contained. Turn on Contained, or use another CLI.",
  ),
});
