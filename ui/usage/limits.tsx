import type { JSX } from "preact";
import { resetWords } from "../../lib/features/usage/resets.ts";
import { state } from "../model/state.ts";
import { useNow } from "../parts/time.tsx";
import { NEARLY_FULL } from "./agent_usage.tsx";

/** The accounts' allowances, where a CLI has reported them. */
export function Limits(): JSX.Element | null {
  const { clis, limits } = state.value;
  const now = useNow();
  const current = limits.filter(({ resetsAt }) => resetsAt === null || resetsAt > now);
  if (current.length === 0) return null;
  const isMixed = current.some(({ cli }) => cli !== current[0].cli);
  return (
    <ul class="limits" aria-label="Usage limits">
      {current.map(({ cli, name, percent, resetsAt }) => {
        const label = isMixed
          ? `${clis.find(({ id }) => id === cli)?.shortName} ${name.toLowerCase()}`
          : `${name} limit`;
        const resets = resetsAt && `Resets ${resetWords(resetsAt, now)}`;
        return (
          <li
            key={cli + name}
            class={percent >= NEARLY_FULL ? "attention" : "faint"}
            title={resets || undefined}
          >
            <span class="clip">{label}</span>
            {percent >= 100 && resets ? <span class="limit-reset clip">{resets}</span> : (
              <>
                <span class="limit-bar" style={{ backgroundSize: `${Math.min(100, percent)}%` }} />
                <span>{Math.floor(percent)}%</span>
              </>
            )}
          </li>
        );
      })}
    </ul>
  );
}
