/** What waits to be sent: saying so, and taking it back. */
import { effect, signal } from "@preact/signals";
import type { Group, Sent, Waiting } from "../../lib/features/friends/api.ts";
import { REFUSALS } from "../../lib/features/friends/refusals.ts";
import { call } from "../link/daemon.ts";
import type { ButtonAction } from "../model/action.ts";
import { page } from "../model/navigation.ts";
import { attempt, dismiss, note, toasts, warn } from "../model/toasts.ts";
import { oneLine } from "../model/words.ts";
import { friends } from "./model.ts";
import { keyOf } from "./tasks.ts";

const WAITS = "Not sent yet. It waits in the Inbox, where you can withdraw it.";

/** What was typed is kept until it has been posted, and comes back if it is withdrawn. */
export const draft = { title: signal(""), body: signal("") };
/** By task, the summary of a finish that was withdrawn. */
export const summaries = new Map<string, string>();

/** Says `done` only once the group has it. */
export async function report(request: Promise<Sent>, done?: string): Promise<void> {
  const { sent } = await request;
  if (sent && done) note(done);
  // These pages list it, and a toast would cover its button.
  if (!sent && !["inbox", "group"].includes(page.value.kind)) note(WAITS);
}

export function withdrawAction(group: Group, { id, text }: Waiting): ButtonAction {
  return {
    id: `withdraw-${id}`,
    label: `Withdraw: ${oneLine(text)}`,
    short: "Withdraw",
    icon: "close",
    run: () => attempt(withdraw(group, id)),
  };
}

async function withdraw(group: Group, id: string): Promise<void> {
  const { certain, post } = await call("group.withdraw", { group: group.id, id });
  if (post?.kind === "finish") {
    summaries.set(keyOf({ group: group.id, number: post.task }), post.summary);
  }
  const isKept = post?.kind === "task" && !draft.title.value && !draft.body.value;
  if (isKept) [draft.title.value, draft.body.value] = [post.title, post.body];
  if (certain) note(isKept ? "Withdrawn. Its text is back in Post a task." : "Withdrawn.");
  else {warn(
      "Pond will not send it again, but had already tried. If the relay got it, it still counts.",
    );}
}

/** A failure that blames the connection goes once that is good again. */
export function followConnection(): void {
  const stale = new Set([REFUSALS["group-not-ready"].message]);
  let before = 0;
  effect(() => {
    const { connection, groups } = friends.value;
    if (connection.state === "offline") stale.add(connection.reason);
    const ready = groups.filter(({ status }) => status === "ready").length;
    const health = connection.state === "online" ? 1 + ready : 0;
    if (health > before) toasts.peek().filter(({ text }) => stale.has(text)).forEach(dismiss);
    before = health;
  });
}
