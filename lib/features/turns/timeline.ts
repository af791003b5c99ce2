import type { Git } from "../../core/git/git.ts";
import type { Timeline } from "./api.ts";
import { type Checkpoint, type Name, numbered } from "./checkpoints.ts";

export async function timelineOf(git: Git, all: Map<Name, Checkpoint>): Promise<Timeline> {
  const starts = numbered(all, "start");
  // The first turn's start outlasts its end.
  const turns = starts.map(([turn, start]) => ({ turn, start, end: all.get(`end-${turn}`) }))
    .filter(({ end }, index) => end || index === starts.length - 1);
  const input = turns.map(({ start, end }) => end ? `${end.commit} ${start.commit}\n` : "").join(
    "",
  );
  const flags = ["--stdin", "-r", "--find-renames", "--shortstat", "--no-textconv"];
  const text = await git.text(["diff-tree", ...flags], { input });
  const stats = new Map([...text.matchAll(/^(\w+)\n (.*)/gm)].map(([, id, line]) => [id, line]));
  return {
    turns: turns.map(({ turn, start, end }) => {
      const count = (word: string) =>
        Number(stats.get(end?.commit ?? "")?.match(`(\\d+) ${word}`)?.[1] ?? 0);
      return {
        turn,
        prompt: null,
        startedAt: start.at,
        endedAt: end?.at ?? null,
        files: count("file"),
        added: count("insertion"),
        removed: count("deletion"),
        leftOut: (end ?? start).leftOut,
      };
    }),
    kept: numbered(all, "kept").map(([kept, { at, to }]) => ({ kept, at, to: to ?? null })),
  };
}
