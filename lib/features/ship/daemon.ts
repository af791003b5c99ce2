import * as z from "zod";
import * as checked from "../../base/text/checked.ts";
import { clean } from "../../base/text/outside.ts";
import type { Agent } from "../../core/agents/agent.ts";
import {
  AGENT,
  anAgent,
  type CallsOf,
  command,
  id,
  LOOK,
  owners,
} from "../../core/callers/command.ts";
import type { Feature } from "../../core/feature.ts";
import { askingCommands } from "./asking.ts";
import { Draft, Forms, LeftOut, splitMessage } from "./forms.ts";
import { GitTabs } from "./git_tab.ts";
import type { ShipHost } from "./host.ts";
import { bringIn, mergeLocally, updateFromBase } from "./local.ts";
import { MarkKeeper } from "./mark_keeper.ts";
import { markReady, mergeOnGitHub } from "./on_github.ts";
import { preview } from "./preview.ts";
import { refusal } from "./refusals.ts";
import { type RemarksHost, RemoteKeeper } from "./remote_keeper.ts";
import { renameStep } from "./rename.ts";
import { forgetRuns } from "./settings.ts";
import { commitAndPushStep, commitStep, type Problem, pushStep } from "./steps.ts";
import { withIssue } from "./suggestions.ts";

export type ShipCalls = CallsOf<ReturnType<typeof shipFeature>["commands"]>;

export function shipFeature(core: ShipHost & RemarksHost) {
  const { agents, window } = core;
  const remotes = new RemoteKeeper(core);
  const marks = new MarkKeeper(core, remotes);
  const host = { ...core, remotes, forms: new Forms(core), gitTabs: new GitTabs(core) };
  const { forms } = host;
  const renewMarks = (agent: Agent) => void (window.isOpen && marks.refresh([agent]));

  /** Runs a step, and then renews the marks of the project's agents, whose base it may have moved. */
  async function step<T>(id: string, job: (agent: Agent) => Promise<T>): Promise<T> {
    const agent = agents.get(id);
    try {
      return await job(agent);
    } finally {
      marks.refresh(agents.all.filter(({ record }) => record.repo === agent.record.repo));
    }
  }

  async function afterPush(agent: Agent, problem: Problem) {
    await remotes.askGitHub(agent).catch(() => {});
    return { pullRequest: remotes.pullRequestOf(agent), problem };
  }

  const commands = {
    "agent.pr": command({
      wants: "preview a pull request",
      access: LOOK,
      target: "id",
      args: z.object({ id: id.optional() }),
      run: ({ id }, { caller }) => {
        if (id === undefined) throw refusal("which-agent");
        return preview(host, agents.get(id), { isByAgent: caller.kind === "agent" });
      },
    }),
    /** Text for the owner to edit. It changes nothing else. */
    "self.propose": command({
      wants: "propose a pull request's text",
      access: AGENT,
      args: z.object({
        title: checked.Title.transform(clean),
        description: checked.Description.transform(clean),
        branch: checked.RefName,
        message: checked.Description.transform(clean),
      }).partial(),
      run({ message, description, ...texts }, { caller }) {
        const agent = agents.calling(caller);
        forms.keep(agent, "proposed", {
          ...texts,
          description: description && withIssue(description, agent.record),
          ...message && splitMessage(message),
        });
      },
    }),
    /** Keeps what the owner is typing and unticking in a form. */
    "ship.draft": {
      ...owners(
        "keep a draft",
        anAgent.extend({ texts: Draft, leftOut: LeftOut.optional() }),
        ({ id, texts, leftOut }) => {
          forms.keep(agents.get(id), "typed", texts);
          if (leftOut) forms.keepLeftOut(agents.get(id), leftOut);
        },
      ),
      quiet: true as const,
    },
    /** Renews the marks of one agent or all. With `remote` it also fetches, and asks GitHub. */
    "marks.refresh": owners(
      "renew the marks",
      z.object({ id, remote: z.boolean() }).partial(),
      async ({ id, remote }) => {
        const chosen = id === undefined ? agents.all : [agents.get(id)];
        await (remote ? marks.refreshFromRemote(chosen) : marks.refresh(chosen));
        return { marks: id === undefined ? null : marks.of(chosen[0]) };
      },
    ),
    /** Its sheet is a form, which starts with `message` if there is one. */
    "ship.commit": owners(
      "commit as you",
      anAgent.extend({ message: checked.Description.min(1, "is empty").optional() }),
      ({ id, message }, { asker }) =>
        step(id, (agent) => {
          if (message) forms.keep(agent, "typed", splitMessage(message));
          return commitStep(host, agent, asker);
        }),
    ),
    /**
     * Pushes after such a form, and opens a draft pull request if the branch has none. `problem` says
     * why none was opened after a push that succeeded.
     */
    "ship.push": owners(
      "push",
      anAgent.extend({ title: checked.Title.optional(), body: checked.Description.optional() }),
      ({ id, title, body }, { asker }) =>
        step(id, async (agent) => {
          forms.keep(agent, "typed", { title, description: body });
          return afterPush(agent, await pushStep(host, agent, { asker }));
        }),
    ),
    "ship.commitAndPush": owners(
      "commit and push",
      anAgent,
      ({ id }, { asker }) =>
        step(id, async (agent) => afterPush(agent, await commitAndPushStep(host, agent, asker))),
    ),
    "ship.rename": owners(
      "rename a branch",
      anAgent.extend({ name: checked.RefName }),
      ({ id, name }) =>
        step(id, async (agent) => {
          await renameStep(host, agent, name);
          forms.forget(agent, "branch");
        }),
    ),
    /** Fetches the base and merges it in, after a sheet if that changes what runs. A conflict is refused. */
    "ship.update": owners(
      "update a branch",
      anAgent,
      ({ id }, { asker }) =>
        step(
          id,
          (agent) => updateFromBase(host, agent, asker).finally(() => remotes.tellOfBase(agent)),
        ),
    ),
    /** The same for the remote's copy of the branch itself. */
    "ship.bringIn": owners(
      "bring in others' commits",
      anAgent,
      ({ id }, { asker }) => step(id, (agent) => bringIn(host, agent, asker)),
    ),
    /** Merges the branch into the local base branch, after a sheet. */
    "ship.merge": owners(
      "merge into your branch",
      anAgent,
      ({ id }, { asker }) => step(id, (agent) => mergeLocally(host, agent, asker)),
    ),
    "ship.markReady": owners(
      "mark a pull request ready",
      anAgent,
      ({ id }, { asker }) =>
        step(id, async (agent) => {
          await markReady(host, agent, asker);
          await remotes.renew(agent);
        }),
    ),
    "ship.mergePullRequest": owners(
      "merge a pull request",
      anAgent,
      ({ id }, { asker }) =>
        step(id, async (agent) => {
          await mergeOnGitHub(host, agent, asker);
          await remotes.renew(agent);
        }),
    ),
    ...askingCommands(host),
  };
  const feature = {
    commands,
    hooks: {
      paused: renewMarks,
      projectRemoved: (repo) => forgetRuns(host.settings, repo),
    },
    agentState: (agent) => ({
      /** Null until they are known, and whenever they could not be found. */
      marks: marks.of(agent),
      /** How many of the uncommitted files the owner has left out of commits. */
      unticked: forms.countLeftOut(agent, marks.uncommittedOf(agent)),
      gitFailure: host.gitTabs.failureOf(agent),
    }),
  } satisfies Feature;
  return { ...feature, renewMarks };
}
