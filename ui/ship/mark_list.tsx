import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import type { Action } from "../model/action.ts";
import { overlay, showAgent } from "../model/navigation.ts";
import { findAgent } from "../model/state.ts";
import { MarkWords } from "../parts/mark_words.tsx";
import { openMenu } from "../parts/menu.tsx";
import { describeMarks, type Mark, staleWords } from "./marks.ts";
import { shipSteps } from "./ship_actions.ts";

const titleOf = (id: string) => visible(findAgent(id)?.title ?? "another agent");

export function shipMarks({ marks }: AgentState): Mark[] {
  return describeMarks(marks, titleOf);
}

/** Each mark leads to what can be done about it. */
export function MarkButtons({ agent }: { agent: AgentState }): JSX.Element {
  const steps = shipSteps(agent);
  const rivals = (agent.marks?.conflictsWith ?? []).map((id): Action => ({
    id,
    label: `Show ${titleOf(id)}`,
    icon: "diff",
    run: () => showAgent(id, "changes"),
  }));
  const menus: Partial<Record<Mark["kind"], Action[]>> = {
    "merged": [steps.archive],
    "base-conflict": [steps.resolve],
    "agent-conflict": rivals,
    "behind": [steps.update],
    "incoming": [agent.marks?.conflictsWithIncoming ? steps.resolve : steps.bringIn],
  };
  const onClick = (event: MouseEvent, { kind }: Mark) => {
    if (menus[kind]) openMenu(event, menus[kind]);
    else overlay.value = { kind: "pull-request", id: agent.id };
  };
  return (
    <div class="marks" role="group" aria-label="Where the work stands">
      {shipMarks(agent).map((mark) => (
        <button
          key={mark.kind}
          type="button"
          class="chip"
          title={mark.kind === "stale" ? staleWords(agent.marks!.remote) : mark.label}
          onClick={(event) => onClick(event, mark)}
        >
          <MarkWords {...mark} />
        </button>
      ))}
    </div>
  );
}
