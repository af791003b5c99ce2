/** Starting, watching and stopping agents. */
import * as z from "zod";
import { MAX_QUEUED_PROMPTS, MAX_WAIT_SECONDS } from "../../../base/limits.ts";
import * as checked from "../../../base/text/checked.ts";
import {
  anAgent,
  type CallsOf,
  command,
  CONTROL,
  id,
  lines,
  LOOK,
  none,
  OWNER_OR_SHELL,
  owners,
  repo,
  size,
} from "../../callers/command.ts";
import type { ShellRights } from "../../callers/shell_rights.ts";
import { refusal } from "../../refusals.ts";
import { checkChoices, CHOICES, sealChoices, whyNotContained } from "../choices.ts";
import { lastReply } from "../conversation.ts";
import { createAgent } from "../create.ts";
import type { LifecycleHost } from "../host.ts";
import { newAgentQuestion } from "../questions.ts";
import { startAgent } from "../start.ts";
import { StatusLog } from "../status_log.ts";
import { stopAgent } from "../stop.ts";
import { Attached } from "../uploads.ts";
import { type Choices, MAIN_TERMINAL, STATUSES } from "../views.ts";
import { CliPath, setCliPath } from "./cli_path.ts";

export type AgentCalls = CallsOf<ReturnType<typeof agentCommands>>;

/** `size` is the terminal's first. After `repoSettings: false` only the user's own settings load. */
const start = { size: size.optional(), repoSettings: z.boolean().optional() };

const heldInQueue = (id: string) =>
  `Some queued prompts are held until you release them. See them in the window, or with \`pond queue ${id}\`.`;
const gitHubNumber = z.int().min(1).max(2 ** 31 - 1);

export function agentCommands(host: LifecycleHost, shellRights: ShellRights) {
  const { agents, changes, clis, tabs, uploads } = host;
  let statusLog: StatusLog | undefined;
  /** What a contained agent starts is contained too, unless its sheet says otherwise. */
  const askedBy = (id: string, { contained }: Choices): Choices => ({
    contained: contained ?? (agents.get(id).isContained || undefined),
  });
  return {
    /** It may wait on a sheet. It does not wait for a setup command. */
    "agent.new": command({
      wants: "start an agent",
      access: { ...OWNER_OR_SHELL, agent: "ask" },
      args: z.object({
        repo,
        title: checked.Title.optional(),
        base: checked.Revision.optional(),
        prompt: checked.Prompt.optional(),
        attachments: Attached,
        branch: checked.RefName.optional(),
        pullRequest: gitHubNumber.optional(),
        issue: gitHubNumber.optional(),
        repository: checked.WebUrl.optional(),
        name: checked.RefName.optional(),
        adopt: checked.Path.optional(),
        setup: z.literal(false).optional(),
        ...start,
        ...CHOICES,
      }),
      question: (asking, args) => {
        // The sheet could not show what they hold.
        if (args.attachments.length > 0) throw refusal("not-for-agents");
        const usual = clis.stored(host.projects.defaults(args.repo).cli);
        return newAgentQuestion(
          asking,
          { ...args, ...askedBy(asking.id, args) },
          args.cli ? clis.named(args.cli) : usual,
        );
      },
      run: async (args, { caller, asker }) => {
        const agent = await createAgent(host, {
          ...args,
          files: await uploads.open(args.attachments),
          ...caller.kind === "agent" && askedBy(caller.agent, args),
          asker,
          isGranted: caller.kind !== "shell",
          isOwnersPrompt: caller.kind === "owner",
        });
        shellRights.noteStart(agent.id, caller);
        await uploads.discard(args.attachments);
        return agent.view;
      },
    }),
    /** A daemon without this would ignore a new agent's choices, so `pond new` calls it first. */
    "clis.list": command({
      wants: "list agent CLIs",
      access: LOOK,
      quiet: true,
      args: none,
      run: () => clis.all.map(({ id }) => id),
    }),
    "settings.cliPath": owners(
      "set the path of an agent CLI",
      z.object({ cli: z.string(), path: CliPath }),
      ({ cli, path }) => setCliPath(host, clis.named(cli), path),
    ),
    /** The first release's form of that. */
    "settings.claudePath": owners(
      "set the path of an agent CLI",
      z.object({ path: CliPath }),
      ({ path }) => setCliPath(host, clis.default, path),
    ),
    "agent.list": command({
      wants: "list agents",
      access: LOOK,
      args: none,
      run: (_, { caller }) =>
        agents.all.filter(({ id }) => caller.kind !== "agent" || id === caller.agent)
          .map((agent) => {
            agent.followBranch();
            return agent.view;
          }),
    }),
    "agent.wait": command({
      wants: "wait for a status",
      access: LOOK,
      target: "id",
      args: z.object({
        id,
        statuses: z.array(z.enum(STATUSES)).min(1).max(100),
        seconds: z.number().min(0).max(MAX_WAIT_SECONDS).optional(),
      }),
      run: async ({ id, statuses, seconds }, { asker }) => {
        const agent = agents.get(id);
        let { view } = agent;
        const isGone = () => !agents.has(agent);
        // Between two queued prompts it is idle for a moment, which must not look like done.
        const hasStatus = () =>
          statuses.includes((view = agent.view).status) && !host.queues.isPending(agent);
        const reached = await changes.until(
          () => hasStatus() || isGone(),
          { ms: seconds === undefined ? undefined : seconds * 1000, signal: asker.signal },
        );
        if (!reached) throw refusal("wait-timeout", `Its status is ${view.status}.`);
        if (isGone()) throw refusal("no-such-agent");
        // Whatever the caller does next to the files is no part of the turn that has ended.
        await agent.turn.settled();
        return view;
      },
    }),
    "agent.read": command({
      wants: "read an agent's screen",
      access: CONTROL,
      target: "id",
      args: z.object({ id, lines }),
      run: ({ id, lines }) => {
        const agent = agents.get(id);
        const [[main], [setup]] = [tabs.of(agent.id, MAIN_TERMINAL), tabs.of(agent.id, "setup")];
        // Until setup has succeeded, it stands in the CLI's place.
        const tab = agent.record.setupDue && !agent.live ? setup ?? main : main ?? setup;
        if (!tab) throw refusal(agent.status === "archived" ? "archived" : "no-screen");
        return { text: tab.terminal.text(lines) };
      },
    }),
    "agent.reply": command({
      wants: "read an agent's last answer",
      access: CONTROL,
      target: "id",
      args: anAgent,
      run: async ({ id }) =>
        await lastReply(host, agents.get(id)) ?? Promise.reject(refusal("no-reply")),
    }),
    /** Without `after` it gives each agent's status. With the last `count`, it waits for changes. */
    "agent.events": command({
      wants: "follow statuses",
      access: LOOK,
      quiet: true,
      args: z.object({ after: z.int().min(0).optional() }),
      run: async ({ after }, { caller, asker }) => {
        const log = statusLog ??= new StatusLog(host);
        const since = () =>
          (after === undefined ? log.present : log.after(after))
            ?.filter(({ agent }) => caller.kind !== "agent" || agent === caller.agent);
        await changes.until(() => after === undefined || since()?.length !== 0, asker);
        const events = since();
        if (!events) throw refusal("events-lost");
        return { events, count: log.count };
      },
    }),
    "agent.stop": command({
      wants: "stop an agent",
      access: { owner: "yes", shell: "own" },
      target: "id",
      args: anAgent,
      run: async ({ id }) => {
        const agent = agents.get(id);
        await stopAgent(host, agent, "stopped");
        return agent.view;
      },
    }),
    /** It may wait on a sheet. Setup runs first if it is due, or as `setup` says. */
    "agent.resume": command({
      wants: "resume an agent",
      access: OWNER_OR_SHELL,
      target: "id",
      args: z.object({
        id,
        ...start,
        setup: z.boolean().optional(),
        queued: z.array(checked.upTo(64)).max(MAX_QUEUED_PROMPTS).optional(),
      }),
      run: async (args, { caller, asker }) => {
        const agent = agents.get(args.id);
        // Setup that is not due, as on code from a fork, runs only at the owner's word.
        if (args.setup && caller.kind !== "owner") throw refusal("owner-only");
        // Asking to resume an agent that runs must not hand it to the caller.
        if (await startAgent(host, agent, { ...args, asker })) {
          shellRights.noteStart(agent.id, caller);
          const queue = host.queues.of(agent);
          queue.vouch(args.queued ?? []);
          changes.notify();
          if (queue.view.some(({ isHeld }) => isHeld)) agent.warn(heldInQueue(agent.id));
        }
        return agent.view;
      },
    }),
    /** It holds from the agent's next start. */
    "agent.choose": owners(
      "change an agent's mode or model",
      z.object({ id, ...CHOICES }).omit({ cli: true }),
      async ({ id, contained, ...changed }) => {
        const agent = agents.get(id);
        checkChoices(agent.cli, changed);
        const why = contained && await whyNotContained(host, agent.cli);
        if (why) throw why;
        // Whichever of the two copies is the tighter holds, so a failure between them gives nothing.
        agent.save(
          contained === undefined ? changed : { ...changed, contained: contained ? 1 : 0 },
        );
        await sealChoices(host, agent, { mode: changed.mode, contained, isGranted: true });
      },
    ),
    "agent.rename": command({
      wants: "rename an agent",
      access: CONTROL,
      target: "id",
      args: z.object({ id, title: checked.Title }),
      run({ id, title }) {
        const agent = agents.get(id);
        agent.save({ title, isTitleDraft: 0 });
        return agent.view;
      },
    }),
  };
}
