/** Starts a new agent with another's files and conversation. */
import { join } from "node:path";
import { MAX_TITLE_LENGTH } from "../../base/limits.ts";
import { someOf } from "../../base/text/some_of.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { lastReply } from "../../core/agents/conversation.ts";
import { findCli } from "../../core/agents/find_cli.ts";
import { isStrangers } from "../../core/agents/from_checkout.ts";
import { noteContained, wasContained } from "../../core/agents/was_contained.ts";
import type { Requester } from "../../core/callers/command.ts";
import type { Size } from "../../core/terminal/types.ts";
import type { Checkpoint } from "./checkpoints.ts";
import type { HistoryOf, TurnsHost } from "./histories.ts";
import { find } from "./history.ts";
import { forkNote, takesNotes } from "./notes.ts";
import { refusal } from "./refusals.ts";

export interface ForkRequest {
  /** Without one, the files and the conversation as they are now. */
  turn?: number;
  prompt?: string;
  size?: Size;
  repoSettings?: boolean;
}

export async function fork(
  host: TurnsHost & { historyOf: HistoryOf },
  source: Agent,
  { turn, prompt, size, repoSettings, caller, asker }: ForkRequest & Requester,
): Promise<Agent> {
  const { historyOf, lifecycle, projects, settings } = host;
  await settings.ready;
  // Its conversation holds the skill's text, which only runs in that agent's sandbox.
  if (host.hasSkill(source)) throw refusal("fork-in-skill");
  const from = await startOf(historyOf, source, turn);
  const { title, repo, base, startCommit, subfolder, landed } = source.record;
  const suffix = turn === undefined ? " (fork)" : ` (fork of turn ${turn})`;
  return lifecycle.create({
    ...source.choices,
    repo,
    title: title.slice(0, MAX_TITLE_LENGTH - suffix.length).toWellFormed() + suffix,
    prompt,
    size,
    asker,
    repoSettings: repoSettings ?? Boolean(source.record.repoSettings),
    copyOf: { commit: from.head, base, startCommit },
    withoutSetup: isStrangers(host, source),
    isGranted: caller.kind === "owner",
    isOwnersPrompt: caller.kind === "owner",
    async isMereCopy(agent) {
      const { tree, head, leftOut } = await historyOf(agent).now();
      return tree === from.tree && head === from.head && leftOut.length === 0;
    },
    async beforeStart(agent) {
      const accepted = settings.acceptedChanges(source.id);
      if (accepted.length > 0) await settings.acceptChanges(agent.id, accepted);
      if (settings.isKeptManual(source.id)) await settings.keepManual(agent.id);
      if (wasContained(host, source)) noteContained(host, agent);
      agent.save({ subfolder, landed });
      await lifecycle.readyWorktree(agent, { project: await projects.of(agent), asker });
      const hasConversation = turn !== 0 && await copyConversation(host, { source, agent, from });
      const isTold = !hasConversation || (!takesNotes(agent) && Boolean(agent.firstPrompt));
      if (hasConversation && isTold) {
        agent.firstPrompt!.text = `${forkNote(agent)}\n\n${agent.firstPrompt!.text}`;
      }
      const skipped = await historyOf(agent).startFrom(from, { isTold });
      if (skipped.length > 0) agent.warn(`The fork lacks the changes to ${someOf(skipped)}.`);
    },
  });
}

async function startOf(historyOf: HistoryOf, source: Agent, turn?: number): Promise<Checkpoint> {
  const history = historyOf(source);
  if (turn !== undefined) return find((await history.read()).all, { turn });
  if (source.status === "archived") throw refusal("archived");
  return history.now();
}

/** Says so if there is none. */
async function copyConversation(
  { clock, loginShell, settings }: TurnsHost,
  { source, agent, from }: { source: Agent; agent: Agent; from: Checkpoint },
): Promise<boolean> {
  const { cli, record: { transcript, conversation } } = source;
  if (transcript === null && from.conversation === conversation) return false;
  // This waits until the transcript has a turn that has only just ended.
  await lastReply({ clock, loginShell }, source);
  const copy = await cli.forkConversation?.(
    { id: from.conversation, transcript, until: from.at },
    {
      env: (await loginShell.get()).env,
      folder: join(agent.worktree, agent.record.subfolder ?? ""),
      program: async () => (await findCli(cli, loginShell, settings.cliPath(cli.id))).program,
    },
  );
  if (copy) agent.save({ conversation: copy.id, transcript: copy.transcript });
  else {
    agent.warn(
      cli.forkConversation
        ? "The conversation was not found or could not be copied, so the fork has the files and starts a new one."
        : `Pond cannot fork a conversation of ${cli.name}, so the fork has the files and starts a new one.`,
    );
  }
  return Boolean(copy);
}
