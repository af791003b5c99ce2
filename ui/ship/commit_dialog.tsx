import type { JSX } from "preact";
import type { AgentState } from "../../lib/apps/daemon/api.ts";
import { visible } from "../../lib/base/text/visible.ts";
import { call } from "../link/daemon.ts";
import { note } from "../model/toasts.ts";
import { type Message, MessageForm } from "./message_form.tsx";

export function CommitDialog({ agent }: { agent: AgentState }): JSX.Element {
  const commit = async ({ title, body }: Message) => {
    await call("ship.commit", { id: agent.id, message: `${title.trim()}\n\n${body}`.trim() });
    note("Committed.");
  };
  return (
    <MessageForm
      agent={agent}
      heading="Commit"
      labels={{ title: "Subject", body: "Body", busy: "Committing…" }}
      suggested={{ title: agent.marks?.ahead ? "" : agent.title, body: "" }}
      submit={commit}
    >
      <p class="route muted">
        Every change, new files included, goes to <code>{visible(agent.branch)}</code>
      </p>
    </MessageForm>
  );
}
