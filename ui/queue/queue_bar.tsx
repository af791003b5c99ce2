import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import { attempt } from "../model/toasts.ts";
import { Icon } from "../parts/icon.tsx";
import { IconButton } from "../parts/icon_button.tsx";
import { editQueued } from "./queue_dialog.tsx";

/** The prompts that wait for an agent, under its terminal. */
export function QueueBar({ agent: { id, queue } }: { agent: AgentState }): JSX.Element {
  const move = (item: string, place: number) =>
    place >= 0 && place < queue.length && attempt(call("queue.move", { id, item, place }));
  return (
    <ol class="queue" aria-label="Queued prompts">
      {queue.map(({ id: item, preview, waitsFor, isHeld }, i) => (
        <li key={item} class={isHeld ? "held" : undefined}>
          <Icon name={isHeld ? "alert" : "clock"} />
          <button
            type="button"
            class="queued-text clip"
            title="Edit"
            onClick={() =>
              attempt(editQueued(id, item))}
          >
            {visible(preview)}
          </button>
          {waitsFor && <span class="queued-why clip faint" title={waitsFor}>{waitsFor}</span>}
          {isHeld && (
            <button
              type="button"
              class="chip"
              onClick={() => attempt(editQueued(id, item))}
            >
              <span class="accent">Review…</span>
            </button>
          )}
          {queue.length > 1 && (
            <>
              <IconButton
                icon="up"
                label="Send earlier"
                onClick={() => move(item, i - 1)}
              />
              <IconButton
                icon="down"
                label="Send later"
                onClick={() =>
                  move(item, i + 1)}
              />
            </>
          )}
          <IconButton
            icon="close"
            label="Remove from the queue"
            // A double click would also remove the one that moves up into its place.
            onClick={({ detail }) => detail < 2 && attempt(call("queue.remove", { id, item }))}
          />
        </li>
      ))}
    </ol>
  );
}
