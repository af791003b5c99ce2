import * as z from "zod";
import * as checked from "../../base/text/checked.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { newAgentQuestion } from "../../core/agents/questions.ts";
import { anAgent, type CallsOf, command, CONTROL, size } from "../../core/callers/command.ts";
import type { Feature } from "../../core/feature.ts";
import { failureOf } from "../../protocol/answer.ts";
import { afterRewind } from "./after_rewind.ts";
import { type Point as Place, wordsFor } from "./api.ts";
import { numbered, Point, TurnNumber } from "./checkpoints.ts";
import { forReview } from "./for_review.ts";
import { fork } from "./fork.ts";
import { histories, type TurnsHost } from "./histories.ts";
import { noteOn, takesNotes } from "./notes.ts";
import { withPrompts } from "./prompts.ts";
import { refusal } from "./refusals.ts";
import { timelineOf } from "./timeline.ts";

export type TurnsCalls = CallsOf<ReturnType<typeof turnsFeature>["commands"]>;

const CUT_SHORT =
  "A rewind was cut short, so the files may be a mix. Nothing is lost: rewind again, or undo it.";

export function turnsFeature(host: TurnsHost) {
  const { agents, changes, feed, projects, queues, sheets, shellRights } = host;
  const historyOf = histories(host);
  const versions = new WeakMap<Agent, number>();
  function announce(agent: Agent): void {
    versions.set(agent, (versions.get(agent) ?? 0) + 1);
    changes.notify();
  }

  /** A checkpoint that fails must not stop the turn. */
  const orWarn = (agent: Agent, job: Promise<void>) =>
    job.catch((error) =>
      agent.warn(`Pond could not take a checkpoint. ${failureOf(error).message}`)
    );

  async function takeNote(agent: Agent): Promise<string | null> {
    const untold = await historyOf(agent).takeUntold();
    return untold && noteOn(agent, untold);
  }

  /** For an agent whose hook did not take the note, or cannot. */
  async function queueNote(agent: Agent): Promise<void> {
    const text = await takeNote(agent);
    if (text) queues.add(agent, { text: `${text} There is nothing to do for now.` });
  }

  async function lastRewind(agent: Agent): Promise<Place> {
    const { all } = await historyOf(agent).read();
    const [kept] = numbered(all, "kept").findLast(([, { to }]) => to) ?? [];
    if (!kept) throw refusal("nothing-to-undo");
    return { kept };
  }

  const commands = {
    "turns.list": command({
      wants: "list an agent's turns",
      access: CONTROL,
      target: "id",
      args: anAgent.extend({ prompts: z.boolean().optional() }),
      async run({ id, prompts }) {
        const agent = agents.get(id);
        await agent.turn.settled();
        const { git, all } = await historyOf(agent).read();
        const { turns, kept } = await timelineOf(git, all);
        return {
          turns: prompts ? await withPrompts(turns, agent, git.login).catch(() => turns) : turns,
          kept,
          warnings: all.has("unfinished") ? [CUT_SHORT] : [],
        };
      },
    }),
    /** With no `to`, it undoes the last rewind. `kept` is the state from before this one. */
    "turns.rewind": command({
      wants: "rewind an agent's files",
      access: CONTROL,
      target: "id",
      args: anAgent.extend({ to: Point.nullable() }),
      async run({ id, to: wanted }, { caller }) {
        const agent = agents.get(id);
        // A rewind writes files that its sandbox does not let it write.
        if (caller.kind === "agent" && agent.isContained) throw refusal("not-for-agents");
        await agent.turn.settled();
        const to = wanted ?? await lastRewind(agent);
        const check = () => {
          agent.requireWorktree();
          if (agent.turn.isOpen || agent.starting || agent.status === "starting") {
            throw refusal("mid-turn");
          }
        };
        check();
        // An archive or a start waits for it.
        const done = await agent.lifecycle
          .run(() => historyOf(agent).rewind(to, { check })).finally(() => {
            announce(agent);
            host.onRewind(agent);
          });
        feed.add(agent.id, "status", `Its files were put back as they were ${wordsFor(to)}.`);
        const warnings = await afterRewind(await projects.worktreeOf(agent), agent.record, done);
        if (!takesNotes(agent) && agent.record.transcript !== null) {
          await queueNote(agent).catch((error) =>
            warnings.push(`The agent has not been told. ${failureOf(error).message}`)
          );
        }
        return { to, kept: done.kept, changed: done.changed, warnings };
      },
    }),
    /** It may wait on a sheet. */
    "turns.fork": command({
      wants: "fork an agent",
      access: CONTROL,
      target: "id",
      args: anAgent.extend({
        turn: TurnNumber.optional(),
        prompt: checked.Prompt.optional(),
        size: size.optional(),
        repoSettings: z.literal(false).optional(),
      }),
      async run({ id, ...request }, { caller, asker }) {
        const source = agents.get(id);
        if (caller.kind === "agent") {
          const { record, cli, choices } = source;
          const wanted = { ...choices, ...request, repo: record.repo, title: "A fork of itself" };
          await sheets.ask(newAgentQuestion(record, wanted, cli), asker);
        }
        await source.turn.settled();
        const agent = await fork({ ...host, historyOf }, source, { ...request, caller, asker });
        shellRights.noteStart(agent.id, caller);
        return agent.view;
      },
    }),
  };

  const feature = {
    commands,
    hooks: {
      beforeTurn: (agent) => orWarn(agent, historyOf(agent).beforeTurn()),
      async turnStarted(agent) {
        await orWarn(agent, historyOf(agent).startTurn());
        announce(agent);
      },
      async turnEnded(agent, { isCommand }) {
        await orWarn(agent, historyOf(agent).endTurn({ isCommand }));
        announce(agent);
        if (agent.live && !isCommand) await queueNote(agent).catch(() => {});
      },
      promptNote: (agent) => takeNote(agent).catch(() => null),
      paused: (agent) => agent.status === "archived" && historyOf(agent).rest(),
      async losses(agent) {
        const found = await historyOf(agent).read().catch(() => null);
        const kept = found ? numbered(found.all, "kept") : [];
        return {
          label: "Files kept from before a rewind or a discard",
          items: kept.map(([number]) => `Kept state ${number}`),
        };
      },
      deleting: (agent) => historyOf(agent).remove(),
    },
    /** Rises whenever `turns.list` has something new. */
    agentState: (agent) => ({ timeline: versions.get(agent) ?? 0 }),
  } satisfies Feature;
  return { ...feature, forReview: forReview(historyOf, announce) };
}
