import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { busy } from "../model/busy.ts";
import { Blob } from "../parts/blob.tsx";
import { Empty } from "../parts/empty.tsx";
import { Icon } from "../parts/icon.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { deleteAction, restoreAction } from "./archive_actions.ts";

export function ArchivedPane({ agent }: { agent: AgentState }): JSX.Element {
  const restore = useRef<HTMLButtonElement>(null);
  usePageFocus(() => restore.current?.focus());
  const word = busy.value[agent.id];
  return (
    <Empty
      art={<Blob agent={agent} size={64} />}
      title="This agent is archived"
      text="Its commits, its uncommitted work and its conversation are kept. Restore it to go on."
    >
      <div class="buttons">
        <button
          type="button"
          ref={restore}
          class="button primary"
          aria-disabled={word !== undefined}
          onClick={restoreAction(agent).run}
        >
          <Icon name="refresh" /> {word ?? "Restore"}
        </button>
        <button type="button" class="button" onClick={deleteAction(agent).run}>Delete…</button>
      </div>
    </Empty>
  );
}
