/** The commands about comments, and how other features add theirs. */
import * as z from "zod";
import { MAX_PROMPT_BYTES } from "../../base/limits.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { anAgent, owners } from "../../core/callers/command.ts";
import type { LineComment, OutsideComment, Remark } from "./api.ts";
import { Comments, commentsPrompt, type Outgoing } from "./comments.ts";
import type { ReviewHost } from "./host.ts";
import { MAX_REMARKS } from "./limits.ts";
import type { ReviewNotes } from "./notes.ts";
import { remarkOf, textOf } from "./outside.ts";
import { refusal } from "./refusals.ts";
import { placeNow } from "./versions.ts";

const ids = z.array(z.string()).max(MAX_REMARKS);

/** `onChange` resolves once the window has been sent the agent's comments. */
export function commenting(
  { agents, checkpoints, projects, queues }: ReviewHost,
  { notes, onChange }: { notes: ReviewNotes; onChange(agent: Agent): Promise<void> },
) {
  function mark(agent: Agent, named: string[], state: Remark["state"]): void {
    const remarks = notes.remarks(agent.id).filter(({ id }) => named.includes(id));
    // Someone else's is remembered, so that it is not offered again.
    const isGone = ({ author }: Remark) => state === "closed" && author === null;
    notes.removeRemarks(agent.id, remarks.filter(isGone));
    notes.setRemarks(
      agent.id,
      remarks.filter((one) => !isGone(one)).map((one) => ({ ...one, state })),
    );
  }

  async function send(agent: Agent, comments: LineComment[], chosen: string[]) {
    const remarks = notes.remarks(agent.id).filter(({ id }) => chosen.includes(id));
    if (comments.length + remarks.length === 0) {
      throw refusal("bad-argument", "There are no comments.");
    }
    const git = await projects.worktreeOf(agent);
    const outgoing: Outgoing[] = [];
    for (const comment of [...comments, ...remarks]) outgoing.push(await placeNow(git, comment));
    const text = commentsPrompt(outgoing, agent.record.subfolder);
    if (new TextEncoder().encode(text).length > MAX_PROMPT_BYTES) throw refusal("review-too-long");
    const { waitsFor } = queues.add(agent, { text });
    // The turn's own checkpoint waits for this one. Without it, more than that turn is unreviewed.
    const reviewed = Promise.try(() => checkpoints.markReviewed(agent)).catch(() => {});

    mark(agent, chosen, "sent");
    notes.setRemarks(
      agent.id,
      comments.map((one) => ({ ...one, id: crypto.randomUUID(), author: null, state: "sent" })),
    );
    // One that was written while these were on their way stays.
    const sent = new Set(comments.map((comment) => JSON.stringify(comment)));
    notes.setComments(
      agent.id,
      notes.comments(agent.id).filter((c) => !sent.has(JSON.stringify(c))),
    );
    await reviewed;
    await onChange(agent);
    return { waitsFor };
  }

  const commands = {
    /** Stores the unsent comments, so that they outlast the window. An empty one is being begun. */
    "review.draft": owners(
      "write review comments",
      anAgent.extend({ comments: Comments }),
      ({ id, comments }) => {
        const agent = agents.get(id);
        notes.setComments(agent.id, comments);
        return onChange(agent);
      },
    ),
    /** Queues one prompt. `waitsFor` says why it has not gone at once. */
    "review.send": owners(
      "send review comments",
      anAgent.extend({ comments: Comments, remarks: ids.default([]) }),
      ({ id, comments, remarks }) => send(agents.get(id), comments, remarks),
    ),
    "review.mark": owners(
      "choose or close review comments",
      anAgent.extend({ remarks: ids, state: z.enum(["offered", "chosen", "closed"]) }),
      ({ id, remarks, state }) => {
        const agent = agents.get(id);
        mark(agent, remarks, state);
        return onChange(agent);
      },
    ),
  };

  /**
   * Offers other people's comments to the owner. One that is known gets its new text and is
   * offered anew, unless it was sent or closed. Returns how many are new.
   */
  async function addComments(
    agent: Agent,
    source: string,
    comments: OutsideComment[],
  ): Promise<number> {
    const stored = () => new Map(notes.remarks(agent.id).map((remark) => [remark.id, remark]));
    const isDue = (known: Remark | undefined, text: string) =>
      !known || (known.text !== text && (known.state === "offered" || known.state === "chosen"));
    const before = stored();
    const due = comments.slice(-MAX_REMARKS).map((one) => [`${source} ${one.key}`, one] as const)
      .filter(([id, comment]) => isDue(before.get(id), textOf(comment)));
    if (due.length === 0) return 0;
    const git = await projects.worktreeOf(agent);
    const made = [];
    for (const [id, comment] of due) made.push(await remarkOf(git, id, comment));
    const now = stored();
    notes.setRemarks(agent.id, made.filter(({ id, text }) => isDue(now.get(id), text)));
    await onChange(agent);
    return made.filter(({ id }) => !now.has(id)).length;
  }

  /** Removes a source's comments but for `keys`. One that the owner closed stays remembered. */
  async function keepComments(agent: Agent, source: string, keys: string[]): Promise<void> {
    const wanted = new Set(keys.map((key) => `${source} ${key}`));
    const gone = notes.remarks(agent.id).filter(({ id, state }) =>
      id.startsWith(`${source} `) && !wanted.has(id) && state !== "closed"
    );
    if (gone.length === 0) return;
    notes.removeRemarks(agent.id, gone);
    await onChange(agent);
  }

  return { commands, addComments, keepComments };
}

export type AddComments = ReturnType<typeof commenting>["addComments"];
