import { TRIAL_QUESTION } from "../../../features/computer/questions.ts";
import { lookForClaude } from "../../doctor/look_for_claude.ts";
import { Refusal } from "../../../core/refusals.ts";
import type { Handler } from "../context.ts";

export const facts: Handler<"doctor.facts"> = async ({ daemon: { settings, loginShell } }) => {
  await settings.ready;
  return {
    claude: await lookForClaude(loginShell, settings.claudePath),
    seal: settings.seal,
    computerUse: settings.computerUse,
  };
};

export const desktop: Handler<"doctor.desktop"> = async ({ daemon, asker }) => {
  await daemon.settings.ready;
  if (!daemon.settings.computerUse) throw new Refusal("computer-off");
  await daemon.sheets.ask(TRIAL_QUESTION, asker);
  return { failed: await daemon.computer.tryDesktop() };
};
