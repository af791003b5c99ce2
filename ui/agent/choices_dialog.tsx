import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { changing, isRunning, resume, stop } from "../actions/agent_actions.ts";
import { call, sentence } from "../link/daemon.ts";
import { closeOverlay } from "../model/navigation.ts";
import { Dialog } from "../parts/dialog.tsx";
import { ChoiceRow } from "../settings/choice_row.tsx";
import { afterGrant, changesFrom, type Chosen, MODE_MEANINGS } from "../settings/chosen.ts";

/** Changes what an agent runs as. Its CLI reads that only when it starts. */
export function ChoicesDialog({ agent }: { agent: AgentState }): JSX.Element {
  const { id, cli, model, effort, mode, contained } = agent;
  const before: Chosen = { cli, model, effort, mode, contained, ...agent.next };
  const chosen = useSignal(before);
  const failure = useSignal("");
  const restarts = isRunning(agent);
  const words = {
    title: "Give this agent more?",
    about: ["Agent", agent.title] as [string, string],
    grantLabel: "Change the agent",
  };

  const save = (after: Chosen) =>
    afterGrant({ before, after }, words, async () => {
      try {
        await call("agent.choose", { id, ...changesFrom(before, after) });
      } catch (error) {
        return failure.value = sentence(error);
      }
      closeOverlay();
      if (restarts) await stop(agent).then(() => resume(agent));
    });

  return (
    <Dialog label="Mode and model" class="choices-dialog" onClose={closeOverlay}>
      <header class="dialog-header">
        <h2>Mode and model</h2>
      </header>
      <div class="dialog-body">
        <ChoiceRow value={chosen.value} onChange={(value) => chosen.value = value} without="cli" />
        <p class="muted">
          {MODE_MEANINGS[chosen.value.mode]} {restarts &&
            "A restart keeps its conversation, and ends its turn and its extra terminals."}
        </p>
        {failure.value && <p class="failure" role="alert">{failure.value}</p>}
      </div>
      <footer class="dialog-footer">
        <button type="button" class="button" data-autofocus onClick={closeOverlay}>Cancel</button>
        <button
          type="button"
          class="button primary"
          disabled={changing.value.includes(id)}
          onClick={() => save(chosen.value)}
        >
          {restarts ? "Save and restart" : "Save"}
        </button>
      </footer>
    </Dialog>
  );
}
