/** Turns changes of status, and new sheets, into notifications and into what the owner has not seen. */
import { logFault } from "../../base/log.ts";
import { brief, lastSentence } from "../../base/text/last_sentence.ts";
import { visible } from "../../base/text/visible.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { lastReply } from "../../core/agents/conversation.ts";
import { twinNumbers } from "../../core/agents/twins.ts";
import type { Status } from "../../core/agents/views.ts";
import type { Feature, Needs } from "../../core/feature.ts";

export const ATTENTION_NEEDS = [
  "agents",
  "changes",
  "clock",
  "feed",
  "loginShell",
  "notifications",
  "preferences",
  "queues",
  "sheets",
] as const;

interface Moment {
  status: Status;
  reason: string | null;
  says?: string;
}

function leadFor(agent: Agent, before: Status): string | null {
  // Before it runs, an agent can wait only on a sheet, which is news of its own.
  if (agent.status === "needs-you") return agent.live && "Needs you.";
  if (agent.status === "failed") return "Failed.";
  return agent.status === "idle" && before === "working" ? "Finished." : null;
}

export function attention(needs: Needs<typeof ATTENTION_NEEDS>) {
  const { agents, changes, feed, notifications, preferences, queues, sheets } = needs;
  const moments = new WeakMap<Agent, Moment>();
  let knownSheets: string[] = [];

  function setUnseen(id: string, isUnseen: boolean): void {
    const { unseen } = preferences.values;
    if (unseen.includes(id) === isUnseen) return;
    preferences.note({ unseen: isUnseen ? [...unseen, id] : unseen.filter((one) => one !== id) });
    changes.notify();
  }

  function forget({ id }: Agent): void {
    notifications.withdraw(id);
    setUnseen(id, false);
  }

  async function announce(agent: Agent, moment: Moment, lead: string): Promise<void> {
    const quote = feed.quoter(agent.id);
    setUnseen(agent.id, true);
    const hasReply = moment.status === "idle" && Boolean(agent.record.transcript);
    const reply = hasReply ? await lastReply(needs, agent) : null;
    const says = (reply?.isLatest && lastSentence(reply.text)) ||
      brief((moment.status === "idle" ? agent.progress : moment.says) ?? "");
    if (says) quote(says);
    const { id, title, reason } = agent.view;
    if (moments.get(agent) !== moment || !preferences.values.unseen.includes(id)) return;
    const quoted = preferences.values.quotes ? visible(says) : "";
    const details = moment.status === "failed" ? [quoted, reason] : [quoted || reason];
    const twin = twinNumbers(agents.all.map(({ view }) => view)).get(id);
    notifications.show({
      key: id,
      title: visible(title) + (twin ? ` (${twin})` : ""),
      body: [lead, ...details].filter(Boolean).join(" "),
    });
  }

  function follow(agent: Agent): void {
    const run = agent.live?.run;
    // It has not finished while its queue has another prompt for it.
    const goesOn = agent.status === "idle" && moments.get(agent)?.status === "working" &&
      queues.isPending(agent);
    const moment = {
      status: goesOn ? "working" : agent.status,
      reason: run?.state.reason ?? null,
      // A file's whole path would push its name out of a notification.
      says: run?.says?.replace(`: ${agent.worktree}/`, ": "),
    };
    const before = moments.get(agent) ?? moment;
    const isSame = moment.status === before.status &&
      (moment.status !== "needs-you" ||
        (moment.reason === before.reason && moment.says === before.says));
    if (isSame && moments.has(agent)) return;
    moments.set(agent, moment);
    // What was unseen when the daemon stopped is still unseen when the agent is back.
    const isRestart = agent.record.ending === "daemon-stopped" || moment.status === "starting" ||
      (moment.status === "idle" && before.status === "starting");
    const lead = !isSame && leadFor(agent, before.status);
    if (lead) announce(agent, moment, lead).catch((error) => logFault("announcing", error));
    else if (isSame || isRestart) notifications.withdraw(agent.id);
    else forget(agent);
  }

  changes.listen(() => {
    agents.all.forEach(follow);
    const [before, { queue }] = [knownSheets, sheets];
    knownSheets = queue.map(({ id }) => id);
    for (const id of before) if (!knownSheets.includes(id)) notifications.withdraw(id);
    for (const { id, title, openedByOwner } of queue) {
      // The owner's own sheet shows at once in the window that they are using.
      if (before.includes(id) || (openedByOwner && notifications.isInView("window"))) continue;
      notifications.show({ key: id, title: "Pond has a request", body: title });
    }
  });
  notifications.looked.listen(() => {
    for (const id of preferences.values.unseen) {
      if (notifications.isInView(id)) setUnseen(id, false);
    }
  });

  return {
    commands: {},
    hooks: { deleting: forget },
    state: () => ({ unseen: preferences.values.unseen, notifies: true as boolean }),
  } satisfies Feature;
}
