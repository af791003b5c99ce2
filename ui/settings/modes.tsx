import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { AgentState, PermissionMode } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { AGENT_MODES, MODE_NAMES } from "../../lib/core/settings/permission_modes.ts";
import { call } from "../link/daemon.ts";
import { attempt } from "../model/toasts.ts";
import { Icon } from "../parts/icon.tsx";

/** A project that leaves its mode to the CLI's settings keeps that until another is chosen. */
export function modesBeside(current: PermissionMode): Record<PermissionMode, string> {
  const offered = new Set([...AGENT_MODES, current]);
  return Object.fromEntries(
    [...offered].map((mode) => [mode, MODE_NAMES[mode]]),
  ) as typeof MODE_NAMES;
}

const restarting = signal<readonly string[]>([]);

async function restart({ id }: AgentState): Promise<void> {
  restarting.value = [...restarting.value, id];
  await attempt(call("agent.stop", { id }).then(() => call("agent.resume", { id })));
  restarting.value = restarting.value.filter((other) => other !== id);
}

/** Shows for as long as the agent runs in a looser mode than its project's. */
export function LooserModeBar({ agent }: { agent: AgentState }): JSX.Element | null {
  if (!agent.looserMode) return null;
  const title = visible(agent.title);
  return (
    <div class="bar warning" role="status">
      <Icon name="alert" />
      <p>
        <b>
          {title} started in {MODE_NAMES[agent.looserMode]}, and keeps that mode until it restarts.
        </b>{" "}
        A restart keeps its conversation, and ends its turn and its extra terminals.
      </p>
      <button
        type="button"
        class="button"
        aria-label={`Restart ${title}`}
        disabled={restarting.value.includes(agent.id)}
        onClick={() => restart(agent)}
      >
        Restart
      </button>
    </div>
  );
}
