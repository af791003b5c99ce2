import { catalogue, failed, timeout } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal } = catalogue({
  ...CORE,
  "opinion-cli": failed("That CLI cannot be kept from editing, so it cannot review. Use another."),
  "opinion-running": failed(
    "A reviewer is reading these changes already. Wait for it, or stop it.",
  ),
  "opinion-nothing": failed("The agent has changed no text yet. Ask again once it has."),
  "opinion-too-large": failed(
    "The changes are too large for a second opinion, which takes 500 kB of diff. Merge a part of them first.",
  ),
  "opinion-failed": failed(
    "The reviewer gave no answer. Run its CLI in a terminal to see that it is signed in and within its limits.",
  ),
  "opinion-timeout": timeout("The reviewer did not answer within 15 minutes. Try again."),
});
