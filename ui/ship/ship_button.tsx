import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { busy } from "../model/busy.ts";
import { overlay } from "../model/navigation.ts";
import { state } from "../model/state.ts";
import { Icon } from "../parts/icon.tsx";
import { openMenu } from "../parts/menu.tsx";
import { nextStep, shipActions } from "./ship_actions.ts";

/** The likely next step in one click, with every other step beside it. */
export function ShipButton({ agent }: { agent: AgentState }): JSX.Element {
  const next = nextStep(agent);
  const isAsking = overlay.value?.kind === "preparing" ||
    state.value.sheets.some((sheet) => sheet.agent === agent.id && sheet.openedByOwner);
  // Nothing is pushed or merged while its sheet is still open.
  const word = busy.value[agent.id] && (isAsking ? "Waiting…" : busy.value[agent.id]);
  const showAll = (event: MouseEvent) => openMenu(event, shipActions(agent));
  return (
    <div class="button-pair">
      <button
        type="button"
        class="button"
        aria-disabled={word !== undefined}
        title={next?.label}
        onClick={(event) => next ? next.run() : showAll(event)}
      >
        <Icon name={next?.icon ?? "pull"} /> {word ?? next?.short ?? "Ship"}
      </button>
      <button type="button" class="button" aria-label="More ways to ship" onClick={showAll}>
        <Icon name="down" size={14} />
      </button>
    </div>
  );
}
