/** Claude Code gives its usage figures only to the command that draws its status line. */
import type { Limit, Usage, UsageSources } from "../../core/agents/agent_cli.ts";

const LIMIT_NAMES = { five_hour: "5-hour", seven_day: "Weekly" };

interface Figures {
  cost?: { total_cost_usd?: unknown };
  context_window?: { used_percentage?: unknown };
  rate_limits?: Record<string, { used_percentage?: unknown; resets_at?: unknown } | undefined>;
}

/** The part of a status line's input that the daemon needs. */
export function figuresIn({ cost, context_window, rate_limits }: Figures): Figures {
  return { cost, context_window, rate_limits };
}

export function readUsage({ told }: Pick<UsageSources, "told">): Usage | null {
  if (!told) return null;
  const { cost, context_window, rate_limits } = told as Figures;
  return {
    costUsd: amount(cost?.total_cost_usd),
    contextPercent: amount(context_window?.used_percentage),
    // There are none without a subscription.
    limits: Object.entries(LIMIT_NAMES).flatMap(([key, name]): Limit[] => {
      const percent = amount(rate_limits?.[key]?.used_percentage);
      const seconds = amount(rate_limits?.[key]?.resets_at);
      return percent === null ? [] : [{ name, percent, resetsAt: seconds && 1000 * seconds }];
    }),
  };
}

function amount(value: unknown): number | null {
  return typeof value === "number" && value >= 0 ? value : null;
}
