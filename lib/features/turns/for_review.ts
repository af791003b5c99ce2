/** What the review of an agent's changes needs of its checkpoints. */
import type { Agent } from "../../core/agents/agent.ts";
import type { Git } from "../../core/git/git.ts";
import { mergeIfGitCan } from "../../core/git/own_work.ts";
import { positionOf } from "../../core/git/position.ts";
import { isAncestor } from "../../core/git/repository.ts";
import type { Checkpoint } from "./checkpoints.ts";
import type { HistoryOf } from "./histories.ts";
import { find } from "./history.ts";
import { refusal } from "./refusals.ts";

/** Two trees to compare, and the files that either lacks the changes to. */
export interface Span {
  from: string;
  to: string;
  leftOut: string[];
}

export type ForReview = ReturnType<typeof forReview>;

export function forReview(historyOf: HistoryOf, announce: (agent: Agent) => void) {
  const span = (from: Checkpoint, to: Checkpoint): Span => ({
    from: from.tree,
    to: to.tree,
    leftOut: [...new Set([...from.leftOut, ...to.leftOut])],
  });
  const read = async (agent: Agent) => {
    await agent.turn.settled();
    return (await historyOf(agent).read()).all;
  };
  const now = (agent: Agent, name?: "reviewed") => {
    agent.requireWorktree();
    return historyOf(agent).now(name);
  };

  return {
    /** A turn that still lasts has the changes so far. */
    async turn(agent: Agent, turn: number): Promise<Span> {
      const all = await read(agent);
      const start = find(all, { turn, before: true });
      if (turn === 0) return span(start, start);
      const hasNext = [...all.keys()].some((name) => Number(name.split("start-")[1]) > turn);
      const isOver = hasNext || all.has(`end-${turn}`);
      return span(start, isOver ? find(all, { turn }) : await now(agent));
    },
    /** Null until the first review. What has come from the base since is not the agent's work. */
    async sinceReview(agent: Agent, git: Git): Promise<Span | null> {
      const reviewed = (await read(agent)).get("reviewed");
      if (!reviewed) return null;
      const present = await now(agent);
      const tree = present.head !== reviewed.head && await withNewerBase(git, agent, reviewed);
      return span({ ...reviewed, tree: tree || reviewed.tree }, present);
    },
    async against(agent: Agent, other: Agent): Promise<Span> {
      if (agent.record.repo !== other.record.repo) throw refusal("other-project");
      return span(await now(other), await now(agent));
    },
    async markReviewed(agent: Agent): Promise<void> {
      await now(agent, "reviewed");
    },
    /** Returns the number of the state that was kept before `job` ran. */
    keepBefore(agent: Agent, job: (git: Git, leftOut: string[]) => Promise<void>): Promise<number> {
      agent.requireWorktree();
      return historyOf(agent).keepBefore((git, { leftOut }) => job(git, leftOut))
        .finally(() => announce(agent));
    },
    /** Returns the paths that it could not put back. */
    async putBack(agent: Agent, kept: number, only: string[]): Promise<string[]> {
      agent.requireWorktree();
      const rewound = historyOf(agent).rewind({ kept }, { only });
      return (await rewound.finally(() => announce(agent))).skipped;
    },
  };
}

/** A checkpoint's files with what the branch has from its base now. Null if the two conflict. */
async function withNewerBase(
  git: Git,
  agent: Agent,
  { commit }: Checkpoint,
): Promise<string | null> {
  const { head, tips, landed } = await positionOf(git, agent.record);
  const start = await git.ask(["merge-base", head, ...tips]);
  // A base that has the agent's own work would hide what of that is unreviewed.
  const { ownCommit } = agent.record;
  if (!start || landed || (ownCommit && await isAncestor(git, ownCommit, start))) return null;
  const merge = await mergeIfGitCan(git, [commit, start], {});
  return merge?.conflicts.length === 0 ? merge.tree : null;
}
