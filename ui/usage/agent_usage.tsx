import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { cliOf } from "../model/state.ts";

/** From here on, an allowance or a context is nearly used up. */
export const NEARLY_FULL = 85;

export function AgentUsage({ agent }: { agent: AgentState }): JSX.Element | null {
  const { costUsd, contextPercent } = agent;
  const percent = Math.round(contextPercent ?? 0);
  if (!costUsd && !percent) return null;
  return (
    <span class="usage faint">
      {!!costUsd && (
        <span title={`Its cost at API prices, as ${cliOf(agent).name} estimates it`}>
          {costUsd < 0.005 ? "<$0.01" : `$${costUsd.toFixed(2)}`}
        </span>
      )}
      {percent > 0 && (
        <span
          class={percent >= NEARLY_FULL ? "attention" : undefined}
          title={`${percent}% of its context is in use`}
        >
          <svg width="12" height="12" viewBox="0 0 12 12" aria-hidden="true">
            <circle cx="6" cy="6" r="4.5" opacity="0.25" />
            <circle cx="6" cy="6" r="4.5" pathLength="100" stroke-dasharray={`${percent} 100`} />
          </svg>
          {percent}%<span class="spoken">of its context</span>
        </span>
      )}
    </span>
  );
}
