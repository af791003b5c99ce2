import { sendPrompt } from "../../../core/agents/guarded_write.ts";
import { Refusal } from "../../../core/refusals.ts";
import { commentsPrompt } from "../../../features/review/comments.ts";
import { unifiedDiff } from "../../../features/review/scan.ts";
import { ReviewWatch } from "../../../features/review/watch.ts";
import type { Handler } from "../context.ts";

export const diff: Handler<"agent.diff"> = async ({ daemon }, { id, binary }) => {
  const agent = daemon.agents.get(id);
  const git = await daemon.projects.worktreeOf(agent);
  const bytes = await unifiedDiff(git, {
    base: agent.record.base,
    scratch: daemon.home.scratch,
    binary,
  });
  return { base64: bytes.toString("base64") };
};

export const watch: Handler<"review.watch"> = ({ daemon }, { id }) => {
  const agent = daemon.agents.get(id);
  const { feed } = daemon.window;
  agent.requireWorktree();
  const review = new ReviewWatch(daemon, agent, {
    notes: daemon.reviewNotes,
    onScan: () => daemon.marks.refresh([agent]),
    onChange: (review) => feed.send({ event: "review", agent: agent.id, review }),
  });
  feed.showReview(review);
  return review.first();
};

export const unwatch: Handler<"review.unwatch"> = ({ daemon }) =>
  daemon.window.feed.showReview(null);

export const patches: Handler<"review.patches"> = ({ daemon }, { id, paths }) => {
  const { review } = daemon.window.feed;
  if (review?.agent !== daemon.agents.get(id)) throw new Refusal("not-watched");
  return review.patches(paths);
};

export const setViewed: Handler<"review.viewed"> = ({ daemon }, { id, path, hash }) => {
  daemon.reviewNotes.setViewed(daemon.agents.get(id).id, path, hash);
  daemon.window.feed.review?.publish();
};

export const draft: Handler<"review.draft"> = ({ daemon }, { id, comments }) => {
  daemon.reviewNotes.setComments(daemon.agents.get(id).id, comments);
  daemon.window.feed.review?.publish();
};

export const send: Handler<"review.send"> = async ({ daemon }, { id, comments }) => {
  const { reviewNotes, window } = daemon;
  const agent = daemon.agents.get(id);
  if (comments.length === 0) throw new Refusal("bad-argument", "There are no comments.");
  await sendPrompt(agent, commentsPrompt(comments));
  // One that was written while these were on their way stays.
  const sent = new Set(comments.map((comment) => JSON.stringify(comment)));
  const unsent = reviewNotes.comments(agent.id).filter((comment) =>
    !sent.has(JSON.stringify(comment))
  );
  reviewNotes.setComments(agent.id, unsent);
  if (window.isOpen) window.feed.review?.publish();
};
