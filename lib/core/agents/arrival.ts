/** The one guard for what comes into a tree: at a start, by an update, from a friend or by a merge. */
import type { Git } from "../git/git.ts";
import { newestAmong, type Others, othersCommits, pastTips } from "../git/provenance.ts";
import { type Base, defaultBranch } from "../git/repository.ts";
import { changedFiles, commitList, type Fact, list } from "../sheets/facts.ts";
import type { Baseline, Review } from "../worktrees/steering/changes.ts";
import { reviewCommit, runLaterBetween } from "../worktrees/steering/commits.ts";
import { reviewWorktree } from "../worktrees/steering/worktree.ts";
import type { Agent } from "./agent.ts";
import type { LifecycleHost } from "./host.ts";
import { wasContained } from "./was_contained.ts";

const MAX_COMMAND_LENGTH = 300;

type Host = Pick<LifecycleHost, "home" | "settings" | "steering">;

export interface Arrival extends Review {
  /** Commits that were not made here, and that the owner has neither had nor accepted. */
  others: Others | null;
  /** Changed files that some tool other than the agent's CLI runs by itself. */
  runLater: string[];
}

/** No parser can follow what a command goes on to run, so then any commit of others counts. */
export function mustAsk({ changes, others, commands }: Arrival): boolean {
  return changes !== null || (others !== null && commands.length > 0);
}

export function arrivalFacts({ changes, others, commands, runLater }: Arrival): Fact[] {
  const lines = commands.map((command) =>
    command.replace(/\s+/g, " ").replace(new RegExp(`(?<=^.{${MAX_COMMAND_LENGTH}}).+`, "u"), "…")
  );
  return [
    ...(others && commands.length > 0
      ? [...list("The settings run", lines), ...commitList(others, "Commits not made here")]
      : []),
    ...list(
      "Changed, and run by other tools",
      runLater.filter((path) => !changes?.paths.includes(path)),
    ),
    ...list("Changed, but not shown", changes?.notShown ?? []),
    ...changedFiles(changes?.shown ?? []),
  ];
}

/** Where the owner's default branch has stood, and the commits that they accepted. */
async function knownCommits(
  { settings }: Host,
  { record }: Agent,
  { git, base }: { git: Git; base: Base },
): Promise<{ accepted: string[]; all: string[] }> {
  const accepted = settings.acceptedCommits(record.repo);
  return { accepted, all: [base.commit, ...accepted, ...await pastTips(git, base.name)] };
}

/** The commits of others that a worktree's `head` has, beyond the known ones and `trusted`. */
export async function othersAtStart(
  host: Host,
  agent: Agent,
  { git, base, head, trusted }: { git: Git; base: Base; head: string; trusted: string[] },
): Promise<Others | null> {
  const { all } = await knownCommits(host, agent, { git, base });
  return othersCommits(git, [head], await newestAmong(git, [head], [...all, ...trusted]));
}

/** What a worktree holds beyond the default branch. */
export async function arrivalAtStart(
  host: Host,
  agent: Agent,
  { git, base, isOwners }: { git: Git; base: Base; isOwners: Baseline["isOwners"] },
): Promise<Arrival> {
  const { steering } = host;
  const head = await git.text(["rev-parse", "--verify", "--quiet", "HEAD"], { alsoAccept: 1 });
  const known = await knownCommits(host, agent, { git, base });
  const starts = head ? await newestAmong(git, [head], known.all) : [];
  const others = head ? await othersCommits(git, [head], starts) : null;
  // Others could pick a start with settings that the owner has since taken back.
  const trusted = starts.filter((commit) =>
    known.accepted.includes(commit) || !(others || agent.record.isForeign)
  );
  const from = starts[0] ?? base.commit;
  // Outside a sandbox, a CLI also loads what it meets in a folder that git ignores.
  const hiddenIn = !agent.isContained && wasContained(host, agent) ? host.home.root : undefined;
  return {
    ...await reviewWorktree(git, { steering, commit: base.commit, trusted, isOwners, hiddenIn }),
    others,
    runLater: head ? await runLaterBetween(git, { from, to: head, steering }) : [],
  };
}

/**
 * What moving a branch from one commit to another brings. `incoming` are the commits that were
 * merged to make `to`. `accept` records the owner's click, so that no start asks about it again.
 */
export async function arrivalByMerge(
  host: Host,
  agent: Agent,
  { git, from, to, incoming, showsAccepted }: {
    git: Git;
    from: string;
    to: string;
    incoming: string[];
    showsAccepted?: true;
  },
): Promise<Arrival & { accept(commits: string[]): Promise<void> }> {
  const { settings, steering } = host;
  await settings.ready;
  const known = await knownCommits(host, agent, { git, base: await defaultBranch(git) });
  const starts = await newestAmong(git, incoming, known.all);
  const others = await othersCommits(git, incoming, [from, ...starts]);
  const trusted = showsAccepted ? [] : await newestAmong(git, [to], [from, ...known.accepted]);
  const review = await reviewCommit(git, { from, to, steering, trusted });
  // Settings that are not committed run too.
  const onDisk = others ? (await reviewWorktree(git, { steering, commit: from })).commands : [];
  const arrival = {
    changes: review.changes,
    commands: [...new Set([...review.commands, ...onDisk])],
    others,
    runLater: await runLaterBetween(git, { from, to, steering }),
  };
  return {
    ...arrival,
    async accept(commits) {
      if (!mustAsk(arrival)) return;
      // The sheet showed nothing of what the branch had already, so it cannot vouch for that.
      const before = await othersCommits(git, [from], await newestAmong(git, [from], known.all));
      if (!before) await settings.acceptCommits(agent.record.repo, commits);
    },
  };
}
