import { catalogue, refused } from "../../base/refusal.ts";
import { REFUSALS as CORE } from "../../core/refusals.ts";

export const { REFUSALS, refusal } = catalogue({
  ...CORE,
  "skill-gate-failed": refused(
    "Pond could not check this call, so it did not run. Ask the owner to end the skill or restart the agent.",
  ),
});

export type RefusalCode = keyof typeof REFUSALS;
