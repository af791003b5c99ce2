import * as z from "zod";
import * as checked from "../../base/text/checked.ts";
import { sendPrompt } from "../../core/agents/guarded_write.ts";
import {
  anAgent,
  type CallsOf,
  command,
  none,
  OWNER_OR_SHELL,
  owners,
} from "../../core/callers/command.ts";
import type { Feature } from "../../core/feature.ts";
import type { ReviewEvent } from "./api.ts";
import { Comments, commentsPrompt } from "./comments.ts";
import type { ReviewHost } from "./host.ts";
import { ReviewNotes } from "./notes.ts";
import { refusal } from "./refusals.ts";
import { leftOutOfDiff, unifiedDiff } from "./scan.ts";
import { ReviewWatch } from "./watch.ts";

export type ReviewCalls = CallsOf<ReturnType<typeof reviewFeature>["commands"]>;

export function reviewFeature(host: ReviewHost) {
  const { agents, home, projects, window } = host;
  const reviewNotes = new ReviewNotes(host.database);
  let watched: ReviewWatch | null = null;

  function watch(next: ReviewWatch | null): void {
    watched?.close();
    watched = next;
  }
  const unwatch = () => watch(null);

  const commands = {
    /** A unified diff, in base64 since files need not be UTF-8. */
    "agent.diff": command({
      wants: "see an agent's changes",
      access: OWNER_OR_SHELL,
      target: "id",
      args: anAgent.extend({ binary: z.boolean().optional() }),
      run: async ({ id, binary }) => {
        const agent = agents.get(id);
        const git = await projects.worktreeOf(agent);
        const bytes = await unifiedDiff(git, {
          began: agent.record,
          scratch: home.scratch,
          binary,
        });
        return { base64: bytes.toString("base64"), leftOut: await leftOutOfDiff(git) };
      },
    }),
    /** The window watches one agent at a time. This replaces any earlier watch. */
    "review.watch": owners("watch an agent's changes", anAgent, ({ id }, { asker }) => {
      const agent = agents.get(id);
      agent.requireWorktree();
      const next = new ReviewWatch(host, agent, {
        notes: reviewNotes,
        onScan: () => host.onScan(agent),
        onChange: (review) =>
          window.send<ReviewEvent>({ event: "review", agent: agent.id, review }),
      });
      watch(next);
      // It aborts when the window closes.
      asker.signal.addEventListener("abort", unwatch);
      return next.first();
    }),
    "review.unwatch": owners("stop watching changes", none, unwatch),
    /**
     * Each file's hunks from the watched agent's last scan, starting at "@@". A reply stops at a few
     * megabytes, so ask again for the paths that it leaves out. It has the first that still exists.
     */
    "review.patches": owners(
      "read an agent's changes",
      anAgent.extend({ paths: z.array(z.string()) }),
      ({ id, paths }) => {
        if (watched?.agent !== agents.get(id)) throw refusal("not-watched");
        return watched.patches(paths);
      },
    ),
    /** A null `hash` clears the mark. */
    "review.viewed": owners(
      "mark a file as viewed",
      anAgent.extend({ path: checked.InnerPath, hash: z.hex().max(64).nullable() }),
      ({ id, path, hash }) => {
        reviewNotes.setViewed(agents.get(id).id, path, hash);
        watched?.publish();
      },
    ),
    /** Stores the unsent comments, so that they outlast the window. */
    "review.draft": owners(
      "write review comments",
      anAgent.extend({ comments: Comments }),
      ({ id, comments }) => {
        reviewNotes.setComments(agents.get(id).id, comments);
        watched?.publish();
      },
    ),
    /** One guarded write. The stored comments are cleared only if it succeeds. */
    "review.send": owners(
      "send review comments",
      anAgent.extend({ comments: Comments }),
      async ({ id, comments }) => {
        const agent = agents.get(id);
        if (comments.length === 0) throw refusal("bad-argument", "There are no comments.");
        await sendPrompt(agent, commentsPrompt(comments, agent.record.subfolder));
        // One that was written while these were on their way stays.
        const sent = new Set(comments.map((comment) => JSON.stringify(comment)));
        const unsent = reviewNotes.comments(agent.id).filter((comment) =>
          !sent.has(JSON.stringify(comment))
        );
        reviewNotes.setComments(agent.id, unsent);
        watched?.publish();
      },
    ),
  };
  return { commands } satisfies Feature;
}
