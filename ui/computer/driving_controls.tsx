import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { Icon } from "../parts/icon.tsx";
import { previewIsLarge, stopDriving } from "./driving_actions.ts";
import { ScreenPreview } from "./screen_preview.tsx";

/** The header's part for an agent that is driving. */
export function DrivingControls({ agent }: { agent: AgentState }): JSX.Element {
  const frame = agent.driving?.frame ?? 0;
  const isLarge = previewIsLarge.value;
  useEffect(() => () => previewIsLarge.value = false, []);
  return (
    <>
      {frame > 0 && (
        <button
          type="button"
          class="preview-button"
          aria-label="Screen preview"
          aria-expanded={isLarge}
          title={isLarge ? "Shrink the preview" : "Enlarge the preview"}
          onClick={() => previewIsLarge.value = !isLarge}
        >
          <ScreenPreview id={agent.id} frame={frame} />
        </button>
      )}
      {frame > 0 && isLarge && (
        <div class="large-preview floating">
          <ScreenPreview id={agent.id} frame={frame} />
          <p class="faint">What it last saw. Pond drops this when the agent stops driving.</p>
        </div>
      )}
      <button
        type="button"
        class="button"
        title="Takes back its apps. Esc, in any app, stops every agent that is driving."
        onClick={() => stopDriving(agent)}
      >
        <Icon name="stop" /> Stop driving <kbd aria-hidden="true">Esc</kbd>
      </button>
    </>
  );
}
