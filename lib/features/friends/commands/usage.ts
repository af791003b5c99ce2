import * as z from "zod";
import { DAY_MS } from "../../../base/async/clock.ts";
import { command, none, OWNER_OR_SHELL, owners } from "../../../core/callers/command.ts";
import type { TaskHost } from "../tasks/host.ts";
import { NEAR_LIMIT_PERCENT } from "../tasks/limits.ts";
import { usageWaitUntil } from "../tasks/views.ts";

const USAGE_WAIT_MS = { unstated: 15 * 60_000, most: 7 * DAY_MS };
const MINUTE_MS = 60_000;

/** It can only make Auto wait. `resetsAt` is in milliseconds since 1970. */
export async function waitNearLimit(
  { clock, friends, settings }: TaskHost,
  { percent, resetsAt }: { percent: number; resetsAt?: number | null },
): Promise<void> {
  await settings.ready;
  if (percent < NEAR_LIMIT_PERCENT || !friends.choices.now.on) return;
  const now = clock.now();
  const until = Math.min(resetsAt ?? now + USAGE_WAIT_MS.unstated, now + USAGE_WAIT_MS.most);
  // Rounded, so that a monitor which reports every second does not write to the keyring as often.
  const rounded = Math.ceil(until / MINUTE_MS) * MINUTE_MS;
  await friends.choices.change((choices) => {
    if (until > now) choices.usageWaitUntil = Math.max(choices.usageWaitUntil, rounded);
  });
}

export function usageCommands(host: TaskHost) {
  return {
    "usage.report": command({
      wants: "report usage",
      access: { ...OWNER_OR_SHELL, agent: "yes" },
      quiet: true,
      args: z.object({
        percent: z.number().min(0).max(1000),
        resetsAt: z.number().min(0).optional(),
      }),
      run: async ({ percent, resetsAt }) => {
        await waitNearLimit(host, { percent, resetsAt });
        return { waitsUntil: usageWaitUntil(host) };
      },
    }),
    "usage.clear": owners(
      "let Auto go on",
      none,
      () => host.friends.choices.change((choices) => void (choices.usageWaitUntil = 0)),
    ),
  };
}
