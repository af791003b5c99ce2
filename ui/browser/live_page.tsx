import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { BrowserTab } from "../../lib/features/browser/api.ts";
import { Empty } from "../parts/empty.tsx";
import { InputLayer } from "./input_layer.tsx";
import { PageDialog } from "./page_dialog.tsx";
import { useFrames } from "./use_frames.ts";

export function LivePage(
  { id, tab, takenOver }: { id: string; tab: BrowserTab; takenOver: boolean },
): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [tries, setTries] = useState(0);
  const { value: size, failure } = useFrames(id, canvas, tries);
  return (
    <div class="browser-stage">
      <div
        class={takenOver ? "browser-page taken-over" : "browser-page"}
        hidden={!size}
        style={size && { "--width": size.width, "--height": size.height }}
      >
        <canvas ref={canvas} role="img" aria-label="The agent's page" />
        {size && takenOver && !tab.dialog && <InputLayer id={id} size={size} />}
      </div>
      {failure && (
        <Empty title="The page cannot be shown" text={failure}>
          <button type="button" class="button" onClick={() => setTries(tries + 1)}>
            Try again
          </button>
        </Empty>
      )}
      {!size && !failure && !tab.dialog && (
        <Empty text="Waiting for the page to draw… If this stays, take over and reload it." />
      )}
      {tab.dialog && (
        <PageDialog
          key={JSON.stringify([tab.id, tab.dialog])}
          id={id}
          dialog={tab.dialog}
          takenOver={takenOver}
        />
      )}
    </div>
  );
}
