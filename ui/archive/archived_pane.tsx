import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { busy } from "../model/busy.ts";
import { attempt } from "../model/toasts.ts";
import { Icon } from "../parts/icon.tsx";
import { DateAndTime } from "../parts/time.tsx";
import { usePageFocus } from "../parts/use_page_focus.ts";
import { deleteAction, restoreAction } from "./archive_actions.ts";

export function ArchivedPane({ agent }: { agent: AgentState }): JSX.Element {
  const restore = useRef<HTMLButtonElement>(null);
  usePageFocus(() => restore.current?.focus());
  const word = busy.value[agent.id];
  const pullRequest = agent.pullRequest;
  return (
    <div class="archive-summary">
      <div class="spacer">
        <h2>This agent is archived</h2>
        <p class="muted">
          Started <DateAndTime of={agent.createdAt} />. Archived{" "}
          <DateAndTime of={agent.statusSince} />, with all its work.
        </p>
      </div>
      {pullRequest && (
        <button
          type="button"
          class="button quiet"
          onClick={() => attempt(call("link.open", { url: pullRequest.url }))}
        >
          <Icon name="pull" /> #{pullRequest.number} {pullRequest.state}
        </button>
      )}
      <button type="button" class="button" onClick={deleteAction(agent).run}>Delete…</button>
      <button
        type="button"
        ref={restore}
        class="button primary"
        aria-disabled={word !== undefined}
        onClick={restoreAction(agent).run}
      >
        <Icon name="refresh" /> {word ?? "Restore"}
      </button>
    </div>
  );
}
